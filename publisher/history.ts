import {formatTime} from '../protocol/list.ts';
import type {History, Sample} from '../protocol/published.ts';
import type {ByGame, Feed} from './feed.ts';
import type {Totals} from './sliced-list.ts';

export const SAMPLE_SECONDS = 5 * 60;
const HOUR_SECONDS = 60 * 60;
const DAY_SECONDS = 24 * HOUR_SECONDS;

/** Keeps the peak of each five minutes in the database, and makes each `history.json` from a week of them. */
export async function recordHistories(
  feed: Feed,
  totals: ByGame<Totals>,
  nowMs: number,
): Promise<ByGame<History>> {
  const seconds = roundDown(nowMs / 1000, SAMPLE_SECONDS);
  const latest: ByGame<Sample> = new Map();
  for (const [game, {players, servers}] of totals) latest.set(game, [seconds, players, servers]);
  const stored = await feed.keepSamples(latest, seconds - 7 * DAY_SECONDS);
  return new Map([...totals.keys()].map((game) => [game, historyOf(stored.get(game) ?? [], nowMs)]));
}

function historyOf(samples: Sample[], nowMs: number): History {
  const seconds = roundDown(nowMs / 1000, SAMPLE_SECONDS);
  const hours = Map.groupBy(samples, ([start]) => roundDown(start, HOUR_SECONDS));
  return {
    GeneratedAt: formatTime(nowMs),
    Day: samples.filter(([start]) => start > seconds - DAY_SECONDS),
    Week: [...hours].map(([start, hour]) => peakOf(start, hour)),
  };
}

function peakOf(seconds: number, samples: Sample[]): Sample {
  return [
    seconds,
    Math.max(...samples.map((sample) => sample[1])),
    Math.max(...samples.map((sample) => sample[2])),
  ];
}

function roundDown(value: number, step: number): number {
  return Math.floor(value / step) * step;
}
