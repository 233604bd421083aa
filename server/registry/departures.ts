// How departures are stored. schema.sql explains the columns.
import type {Entry} from '../../publisher/feed.ts';
import type {Transaction} from '../database/session.ts';
import {type Departure, departuresIn, mustBeForgotten, type Transition} from '../model/departure.ts';
import {withoutAddress} from '../model/entry.ts';

const COLUMNS = ['endpoint', 'goneMs', 'postedMs', 'reason', 'entry'];

/** Records the departures among an edit's changes, in its transaction. Most changes hold none, and write nothing. */
export function saveDepartures(transaction: Transaction, transitions: Transition[], nowMs: number): void {
  const rows = departuresIn(transitions, nowMs).map(({id, endpoint, postedMs, reason, entry}) => {
    return [id, endpoint, nowMs, postedMs, reason, JSON.stringify(entry), entry.HideAddress ? 1 : 0];
  });
  const hiding = rows.filter((row) => row.at(-1));
  const showing = rows.filter((row) => !row.at(-1));
  transaction.upsert('muster_departures', ['id'], [...COLUMNS, 'hidesAddress'], hiding);
  // The addresses of an ID leave one by one. If one of them hid the others, they stay hidden.
  transaction.upsert('muster_departures', ['id'], COLUMNS, showing, ['hidesAddress']);

  const privateServers = transitions.flatMap((transition) => mustBeForgotten(transition) ?? []);
  if (privateServers.length === 0) return;
  for (const column of ['id', 'endpoint'] as const) {
    const keys = privateServers.map((server) => server[column]);
    transaction.write(`DELETE FROM muster_departures WHERE ${column} IN (?)`, keys);
  }
}

export async function readDeparture(transaction: Transaction, id: string): Promise<Departure | undefined> {
  const [row] = await transaction.read<Omit<Departure, 'entry'> & {entry: string; hidesAddress: number}>(
    `SELECT id, hidesAddress, ${COLUMNS.join()} FROM muster_departures WHERE id = ?`,
    id,
  );
  if (!row) return undefined;
  const entry = JSON.parse(row.entry) as Entry;
  return {...row, entry: row.hidesAddress ? withoutAddress(entry) : entry};
}
