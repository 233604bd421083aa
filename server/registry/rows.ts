import type {QueryProtocol} from '../../protocol/query-protocols.ts';
import type {CheckStatus} from '../../protocol/list.ts';
import {isOfficial, shownFields, type ShownRow} from '../../publisher/entry.ts';

/**
 * What a server's stay depends on: its last post was a `timed` heartbeat or an `event`, or it is a `copy` from
 * the primary's list, or it `stopped` and its row keeps such a copy from bringing it back.
 */
export type Lifetime = 'timed' | 'event' | 'copy' | 'stopped';

/** A row of `muster_servers`; `schema.sql` explains the columns. */
export interface ServerRow extends ShownRow {
  site: string;
  network: string;
  lifetime: Lifetime;
  hiddenMs: number;
  target: `${QueryProtocol} ${number}`;
  status: CheckStatus;
}

/** The columns that follow from `endpoint`. */
export const FIXED_COLUMNS = ['site', 'network'] as const;

export const CHANGING_COLUMNS = [
  'id',
  'listing',
  'detailsRevision',
  'keyHash',
  'markedByPrimary',
  'lifetime',
  'seenMs',
  'hiddenMs',
  'target',
  'targetStep',
  'status',
  'liveCounts',
] as const;

export const SELECT_SERVERS = `SELECT endpoint, ${[...FIXED_COLUMNS, ...CHANGING_COLUMNS].join()} FROM muster_servers`;

export function isListed(row: ServerRow | undefined): row is ServerRow {
  return row?.hiddenMs === 0;
}

/** Whether a player would notice the difference. */
export function looksDifferent(before: ServerRow | undefined, after: ServerRow | undefined): boolean {
  if (!isListed(before) || !isListed(after)) return isListed(before) !== isListed(after);
  if (before.id !== after.id || before.status !== after.status || before.targetStep !== after.targetStep)
    return true;
  if (before.detailsRevision !== after.detailsRevision || isOfficial(before) !== isOfficial(after))
    return true;
  if (before.listing === after.listing && before.liveCounts === after.liveCounts) return false;
  // Live counts can cover the very fields that changed.
  if (before.liveCounts === '' && after.liveCounts === '') return true;
  return JSON.stringify(shownFields(before)) !== JSON.stringify(shownFields(after));
}

/** Whether a checker has to know of the difference. */
export function concernsChecker(before: ServerRow | undefined, after: ServerRow | undefined): boolean {
  return (
    before?.targetStep !== after?.targetStep ||
    before?.status !== after?.status ||
    before?.liveCounts !== after?.liveCounts ||
    (before?.lifetime === 'stopped') !== (after?.lifetime === 'stopped')
  );
}
