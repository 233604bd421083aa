import type {ListEntry} from './list.ts';

/** Holds `<ID>.json`, which is a `ServerHistory`, and `<ID>.svg`, which is a badge. */
export const STATUS_FOLDER = 'status';

/** Why a server left the list. */
export const DEPARTURE_REASONS = [
  /** It posted `shutdown`. */
  'shutdown',
  /** Its heartbeats stopped. */
  'timed_out',
  /** It was listed because it answered checks, and stopped answering them. */
  'stopped_answering',
  'banned',
  /** The operator no longer accepts its key or its game, or no longer tracks it. */
  'not_allowed',
  /** Its address or the list was full, and it made room for a newcomer. */
  'displaced',
  /** A server with another ID took over its address and port. */
  'replaced',
] as const;
export type DepartureReason = (typeof DEPARTURE_REASONS)[number];

export interface HistoryPeriod {
  /** The share of the watched time in which it was online, from 0 to 1. Absent if none of the period was watched. */
  Uptime?: number;
  /** The time since it was first listed, less any in which the master could not see it. */
  WatchedSeconds: number;
  PeakPlayers: number;
  StepSeconds: number;
  /** The start of each step and the most players in it, oldest first. A step in which it was never online is left out. */
  Samples: [unixSeconds: number, players: number][];
}

/** What `/status/<ID>.json` holds. */
export interface ServerHistory {
  GeneratedAt: string;
  IsListed: boolean;
  /** Its entry now, or else its last one. A listed server is down if its `SQPStatus` is `offline`. */
  Entry: ListEntry;
  /** When it last posted or was known to be online. */
  LastSeen: string;
  /** Present if it is not listed. A newer master may give a reason that this release does not know. */
  Reason?: DepartureReason;
  Day: HistoryPeriod;
  Week: HistoryPeriod;
  Month: HistoryPeriod;
}
