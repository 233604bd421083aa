import {MusterError} from '../../common/errors.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import type {ListEntry} from '../../protocol/list.ts';
import {fold, oncePerEntry} from './fold.ts';
import {LABEL_FIELDS, SORT_KEYS} from './labels.ts';

export type SortKey = (typeof SORT_KEYS)[number];

export interface ServerOrder<Server = ListEntry> {
  /** Default: `players`, which puts the busiest online servers first. The others go from low to high. */
  by?: SortKey;
  /** Turns the order round. Offline servers, and those that lack the value, still come last. */
  reverse?: boolean;
  /** Where `ping` finds a server's round trip. Default: its `PingMs`. */
  pingOf?: (server: Server) => number | undefined;
}

const ORDER_NAMES: NamesOf<ServerOrder> = {by: true, reverse: true, pingOf: true};

// These are added to a rank to move a server to the end. They are larger than any rank.
const LACKS_VALUE = 2 ** 28;
const OFFLINE = 2 ** 29;

/** Leading punctuation is skipped, so that naming a server `!!! Best` does not move it to the top. */
const nameKey = oncePerEntry(({Name}) => sortKey(Name).replace(/^[^\p{L}\p{N}]+/u, ''));

/** A sorted copy. Ties go by name and then by `ID`, so rows keep their places between refreshes. */
export function sortServers<Server extends ListEntry & {PingMs?: number}>(
  servers: readonly Server[],
  order: ServerOrder<Server> = {},
): Server[] {
  checkNames('A sort order', order, ORDER_NAMES);
  const {by = 'players', reverse = false, pingOf = (server) => server.PingMs} = order;
  if (!SORT_KEYS.includes(by))
    throw new MusterError('invalid_option', `A sort order's by must be one of ${SORT_KEYS.join(', ')}.`);
  const direction = reverse ? -1 : 1;
  const nameDirection = by === 'name' ? direction : 1;
  const rankOf = by === 'ping' ? pingOf : ranking(servers, by);
  const rows = servers.map((server) => {
    const rank = rankOf(server);
    const place = rank === undefined ? LACKS_VALUE : rank * direction;
    return {server, name: nameKey(server), place: server.SQPStatus === 'offline' ? place + OFFLINE : place};
  });
  rows.sort(
    (a, b) =>
      a.place - b.place || compare(a.name, b.name) * nameDirection || compare(a.server.ID, b.server.ID),
  );
  return rows.map(({server}) => server);
}

function ranking(
  servers: readonly ListEntry[],
  by: Exclude<SortKey, 'ping'>,
): (server: ListEntry & {PingMs?: number}) => number | undefined {
  // Anyone can claim players, so the count matters only for a server that has answered the checker or us.
  if (by === 'players')
    return ({Players = 0, SQPStatus, PingMs}) =>
      SQPStatus === 'online' || PingMs !== undefined ? -Players : undefined;
  if (by === 'name') return (server) => (nameKey(server) === '' ? undefined : 0);
  const field = LABEL_FIELDS[by];
  const labels = [...new Set(servers.map((server) => server[field]))].filter((label) => label !== undefined);
  const sorted = labels.map((label) => ({label, key: sortKey(label)})).sort((a, b) => compare(a.key, b.key));
  const ranks = new Map<string | undefined, number>(sorted.map(({label}, rank) => [label, rank]));
  return (server) => ranks.get(server[field]);
}

/** Compares several times faster than `Intl.Collator`, and also puts `#2` before `#10`. */
function sortKey(text: string): string {
  return fold(text).replace(/\d+/g, (digits) => digits.padStart(8, '0'));
}

function compare(a: string, b: string): number {
  return a < b ? -1 : a === b ? 0 : 1;
}
