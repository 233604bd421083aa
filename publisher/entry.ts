import {isIPv6} from '../protocol/address.ts';
import {type Counts, isOverFull, type ListedFields} from '../protocol/fields.ts';
import {CHECK_STATUSES, type CheckStatus, type ListedAddress, type ListEntry} from '../protocol/list.ts';

/** The part of a stored server that the list is made from. */
export interface ShownRow {
  endpoint: string;
  id: string;
  /** The JSON of a `Listing`. */
  listing: string;
  detailsRevision: number;
  keyHash: string;
  markedByPrimary: number;
  seenMs: number;
  targetStep: number;
  status: CheckStatus;
  /** The JSON of the `Counts` that the checker was told, or empty. */
  liveCounts: string;
}

export const SHOWN_COLUMNS = [
  'endpoint',
  'id',
  'listing',
  'detailsRevision',
  'keyHash',
  'markedByPrimary',
  'seenMs',
  'targetStep',
  'status',
  'liveCounts',
] as const satisfies (keyof ShownRow)[];

export type Listing = ListedFields & Pick<ListEntry, 'IP' | 'Country'>;

/** An entry without `LastSeen`, which changes far more often than the rest. */
export type Entry = Omit<ListEntry, 'LastSeen'>;

export function isOfficial({
  keyHash,
  markedByPrimary,
}: Pick<ShownRow, 'keyHash' | 'markedByPrimary'>): boolean {
  return keyHash !== '' || markedByPrimary !== 0;
}

/** The posted fields, with the checker's counts in place of the posted ones. */
export function shownFields({listing, liveCounts}: ShownRow): Listing {
  const fields = JSON.parse(listing) as Listing;
  if (liveCounts === '') return fields;
  Object.assign(fields, JSON.parse(liveCounts) as Counts);
  if (isOverFull(fields)) fields.Players = fields.MaxPlayers;
  return fields;
}

/** Online first, then IPv4, then the newest: a server that moved leaves its old row behind for a while. */
export function byBestAddress(one: ShownRow, other: ShownRow): number {
  return (
    CHECK_STATUSES.indexOf(one.status) - CHECK_STATUSES.indexOf(other.status) ||
    Number(isIPv6(ipOf(one))) - Number(isIPv6(ipOf(other))) ||
    other.targetStep - one.targetStep ||
    (one.endpoint < other.endpoint ? -1 : 1)
  );
}

/** The one entry of all the `rows` that share an ID, of which `best` is the first. */
export function buildEntry(best: ShownRow, rows: ShownRow[]): Entry {
  const entry: Entry = {
    ID: best.id,
    ...shownFields(best),
    IsOfficial: isOfficial(best),
    SQPStatus: best.status,
  };
  if (best.detailsRevision > 0) entry.DetailsRevision = best.detailsRevision;
  if (rows.length > 1) entry.Addresses = rows.map(addressOf);
  return entry;
}

function ipOf({endpoint}: ShownRow): string {
  return endpoint.slice(0, endpoint.lastIndexOf(':'));
}

function addressOf(row: ShownRow): ListedAddress {
  const {IP, Port, SQPPort} = JSON.parse(row.listing) as Listing;
  return {IP, Port, SQPPort, SQPStatus: row.status};
}
