import {formatTime} from '../../protocol/list.ts';
import type {DepartureReason, HistoryPeriod, ServerHistory} from '../../protocol/server-history.ts';
import type {Entry} from '../../publisher/feed.ts';
import type {Session, Transaction} from '../database/session.ts';
import {entryOf, shownServers} from '../model/entry.ts';
import {isPublished} from '../model/server.ts';
import {readDeparture} from '../registry/departures.ts';
import {decode, type Row, SELECT_BY_ID} from '../registry/rows.ts';
import {onlyState, selectState, type State} from '../registry/state.ts';
import {
  combine,
  DAY_MS,
  HOUR_MS,
  MONTH_MS,
  readSlot,
  SAMPLE_MS,
  type SlotUse,
  startOfStep,
  type TimedReading,
} from './readings.ts';
import {REMEMBER_DEPARTED_MS} from './sample.ts';

interface Listing {
  entry: Entry;
  postedMs: number;
  reason?: DepartureReason;
}

/** What the public may know of one ID. It is nothing for an unknown, an Unlisted or a forgotten server. */
export function readHistory(session: Session, id: string): Promise<ServerHistory | undefined> {
  return session.snapshot(async (transaction) => {
    const [states, rows, [slot]] = await transaction.readAll<[State[], Row[], SlotUse[]]>(
      [selectState(transaction.driver)],
      [SELECT_BY_ID, [id]],
      ['SELECT slot, sinceMs FROM muster_slots WHERE id = ?', id],
    );
    const {nowMs} = onlyState(states);
    const listing = await findListing(transaction, id, rows, nowMs);
    if (!listing) return undefined;
    const samples = slot ? await readSlot(transaction, slot, SAMPLE_MS, [nowMs - DAY_MS, nowMs]) : [];
    const hours = slot ? await readSlot(transaction, slot, HOUR_MS, [nowMs - MONTH_MS, nowMs]) : [];
    return historyOf(listing, samples, hours, nowMs);
  });
}

async function findListing(
  transaction: Transaction,
  id: string,
  rows: Row[],
  nowMs: number,
): Promise<Listing | undefined> {
  const servers = rows.map(decode);
  const shown = shownServers(servers.filter(isPublished));
  const [best] = shown;
  if (best) return {entry: entryOf(best, shown), postedMs: best.postedMs};
  if (servers.some(({listing}) => listing.Unlisted)) return undefined;
  const departure = await readDeparture(transaction, id);
  return departure && nowMs - departure.goneMs < REMEMBER_DEPARTED_MS ? departure : undefined;
}

function historyOf(
  {entry, postedMs, reason}: Listing,
  samples: TimedReading[],
  hours: TimedReading[],
  nowMs: number,
): ServerHistory {
  // The samples of the latest hour have not been combined yet.
  const combinedUntilMs = (hours.at(-1)?.startMs ?? 0) + HOUR_MS;
  const month = [...hours, ...samples.filter(({startMs}) => startMs >= combinedUntilMs)];
  const isOnline = reason === undefined && entry.SQPStatus === 'online';
  const lastOnlineMs = (readings: TimedReading[]): number =>
    readings.findLast(({online}) => online)?.startMs ?? 0;
  const seenMs = isOnline ? nowMs : Math.max(postedMs, lastOnlineMs(samples), lastOnlineMs(hours));
  const now = {nowMs, players: isOnline ? (entry.Players ?? 0) : undefined};
  return {
    GeneratedAt: formatTime(nowMs),
    IsListed: reason === undefined,
    Entry: {...entry, LastSeen: formatTime(postedMs)},
    LastSeen: formatTime(seenMs),
    ...(reason && {Reason: reason}),
    Day: periodOf(samples, DAY_MS, 3 * SAMPLE_MS, now),
    Week: periodOf(month, 7 * DAY_MS, HOUR_MS, now),
    Month: periodOf(month, MONTH_MS, 6 * HOUR_MS, now),
  };
}

/** The players of this moment count too, so that a new server has a chart and no peak is below the list's count. */
function periodOf(
  readings: TimedReading[],
  lengthMs: number,
  stepMs: number,
  {nowMs, players}: {nowMs: number; players: number | undefined},
): HistoryPeriod {
  const within = readings.filter(({startMs}) => startMs > nowMs - lengthMs);
  const {watched, online} = combine(within);
  const points = within.filter((reading) => reading.online > 0);
  if (players !== undefined) points.push({startMs: nowMs, watched: 0, online: 0, peakPlayers: players});
  const steps = Map.groupBy(points, ({startMs}) => startOfStep(startMs, stepMs));
  return {
    // It is rounded down, so that only a server that was never down has 1.
    ...(watched > 0 && {Uptime: Math.floor((10_000 * online) / watched) / 10_000}),
    WatchedSeconds: (watched * SAMPLE_MS) / 1000,
    PeakPlayers: combine(points).peakPlayers,
    StepSeconds: stepMs / 1000,
    Samples: [...steps].map(([startMs, inStep]) => [startMs / 1000, combine(inStep).peakPlayers]),
  };
}
