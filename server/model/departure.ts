// What is remembered of a server that leaves the list.
import {ADDRESS_FIELDS, REQUIRED_ENTRY_FIELDS} from '../../protocol/list.ts';
import type {DepartureReason} from '../../protocol/server-history.ts';
import type {Entry} from '../../publisher/feed.ts';
import {entryOf, shownServers} from './entry.ts';
import {isPublished, type Server} from './server.ts';

const MAX_LAST_ENTRY_BYTES = 2048;
const KEPT_FIELDS: string[] = [...REQUIRED_ENTRY_FIELDS, ...ADDRESS_FIELDS, 'HideAddress', 'JoinUrl'];

export interface Departure {
  id: string;
  endpoint: string;
  goneMs: number;
  postedMs: number;
  reason: DepartureReason;
  entry: Entry;
}

/** One endpoint before and after a change. `reason` is given where the two states do not show why it left. */
export interface Transition {
  before?: Server | undefined;
  after?: Server | undefined;
  reason?: DepartureReason | undefined;
}

/** The IDs that lose an address in these changes. One that has another address stays listed all the same. */
export function departuresIn(transitions: Transition[], nowMs: number): Departure[] {
  const leaving = transitions.flatMap(({before, after, reason}) => {
    if (!isPublished(before) || (isPublished(after) && after.id === before.id)) return [];
    return {...before, reason: reason ?? apparentReason(before, after)};
  });
  return [...Map.groupBy(leaving, ({id}) => id).values()].flatMap((sameId) => {
    const shown = shownServers(sameId);
    const best = sameId.find((server) => server === shown[0]);
    if (!best) return [];
    const {id, endpoint, reason} = best;
    const postedMs = reason === 'shutdown' ? nowMs : best.postedMs;
    return {id, endpoint, goneMs: nowMs, postedMs, reason, entry: lastEntry(entryOf(best, shown))};
  });
}

/**
 * The server, if it has just asked for privacy or leaves as Unlisted. Its public past would give it away. A copy
 * that the primary drops may have done the same there, and nothing in the primary's list tells.
 */
export function mustBeForgotten({before, after, reason}: Transition): Server | undefined {
  const isDroppedByPrimary = before?.lifetime === 'copy' && reason === undefined;
  if (!after) return before?.listing.Unlisted || isDroppedByPrimary ? before : undefined;
  const isNew = (field: 'Unlisted' | 'HideAddress'): boolean =>
    Boolean(after.listing[field]) && !(before?.listing[field] && before.id === after.id);
  return isNew('Unlisted') || isNew('HideAddress') ? after : undefined;
}

function apparentReason(before: Server, after: Server | undefined): DepartureReason {
  if (after && after.id !== before.id) return 'replaced';
  if (before.lifetime === 'leaving') return 'shutdown';
  if (before.lifetime === 'tracked') return 'not_allowed';
  return after ? 'stopped_answering' : 'timed_out';
}

/** The Details go with the listing, and an entry that is too long loses its longest fields. */
function lastEntry(entry: Entry): Entry {
  const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value ?? null));
  const kept: Record<string, unknown> = {...entry, DetailsRevision: undefined, InDetails: undefined};
  const optional = Object.keys(kept).filter((name) => !KEPT_FIELDS.includes(name));
  for (const name of optional.toSorted((one, other) => bytesOf(kept[other]) - bytesOf(kept[one]))) {
    if (bytesOf(kept) <= MAX_LAST_ENTRY_BYTES) break;
    delete kept[name];
  }
  return kept as Entry;
}
