import {clamp} from '../../protocol/bytes.ts';
import {asNumber} from '../../protocol/server-info.ts';
import type {StatusPlayer} from '../query-facts.ts';

interface StatDefinition {
  /** Up to 64 letters, digits, `_`, `.` and `-`. */
  id: string;
  /** Default: `counter`. */
  kind?: 'counter' | 'gauge' | 'best' | 'lowest';
  decimals?: number;
  name?: string;
  unit?: string;
  /** A statistic appears nowhere without this. */
  publish?: boolean;
}

/** Whatever keeps the game's statistics, by a key for each player. */
export interface StatisticsTracker {
  definitions(): Iterable<StatDefinition>;
  keys(): Iterable<string>;
  valuesOf(key: string): Readonly<Record<string, number>> | undefined;
}

export interface StatisticsOptions {
  /** Without one, there are only the server's own figures. */
  tracker?: StatisticsTracker;
  /** Each statistic summed over all players. Default: true. */
  totals?: boolean;
  /** A row for each player, which also needs `keyFormat` or `resolveKey`. Default: false. */
  perPlayer?: boolean;
  /** A player's key in the tracker, such as `player:{userId}`. Keys are never published. */
  keyFormat?: string;
  resolveKey?: (player: StatusPlayer) => string | undefined;
}

export interface Statistics {
  game?: Record<string, number>;
  schema?: Omit<StatDefinition, 'publish'>[];
  rows: {name: string; userid?: number; values: Record<string, number>}[];
  truncated: string[];
}

const MAX_SUMMED_PLAYERS = 256;
const MAX_ROWS = 64;

export function readStatistics(options: StatisticsOptions, players: readonly StatusPlayer[]): Statistics {
  const {tracker, totals = true, perPlayer = false} = options;
  const statistics: Statistics = {rows: [], truncated: []};
  if (!tracker) return statistics;

  const schema = [...tracker.definitions()]
    .filter(({id, publish}) => publish === true && /^[\w.-]{1,64}$/.test(id))
    .map(({id, kind = 'counter', decimals = 0, name, unit}) => ({
      id,
      kind,
      decimals: clamp(decimals, 0, 6),
      name,
      unit,
    }));
  statistics.schema = schema;
  const publishedValues = (key: string): [string, number][] => {
    const values = tracker.valuesOf(key) ?? {};
    return schema.flatMap(({id}): [string, number][] => {
      const value = asNumber(values[id]);
      return value === undefined ? [] : [[id, value]];
    });
  };

  if (totals) {
    const keys = [...tracker.keys()];
    const sums = new Map<string, number>();
    for (const [id, value] of keys.slice(0, MAX_SUMMED_PLAYERS).flatMap(publishedValues)) {
      sums.set(id, (sums.get(id) ?? 0) + value);
    }
    statistics.game = Object.fromEntries(sums);
    if (keys.length > MAX_SUMMED_PLAYERS) statistics.truncated.push('stats');
  }

  for (const player of perPlayer ? players : []) {
    const key = keyOf(player, options);
    const values = key ? publishedValues(key) : [];
    if (values.length === 0) continue;
    if (statistics.rows.length === MAX_ROWS) {
      statistics.truncated.push('player_stats');
      break;
    }
    statistics.rows.push({name: player.name, userid: player.userId, values: Object.fromEntries(values)});
  }
  return statistics;
}

function keyOf(player: StatusPlayer, {resolveKey, keyFormat}: StatisticsOptions): string | undefined {
  if (resolveKey) return resolveKey(player);
  return player.userId === undefined ? undefined : keyFormat?.replaceAll('{userId}', String(player.userId));
}
