import type {ListEntry, ListHeader} from './list.ts';

/**
 * How many seconds of changes each change file covers, shortest first. The first file is rewritten on every
 * change. Each of the others is rewritten just often enough to overlap the one before it, so a client that is
 * far behind applies the file with the longest window first.
 */
export const WINDOW_SECONDS = [5, 40, 300] as const;

/** The fields of one entry that changed; `null` removes a field. */
export type EntryPatch = {ID: string} & {[Name in keyof ListEntry]?: ListEntry[Name] | null};

/** Brings a list of the same `Epoch`, at any revision from `Since` to `Revision`, up to `Revision`. */
export interface ChangeFile extends ListHeader {
  Since: number;
  /** The longer windows, shortest first, and the `Since` that each had when this file was written. */
  Wider: {Seconds: number; Since: number}[];
  /** Whole entries, each of which replaces any entry with its `ID`. */
  Servers: ListEntry[];
  Changed: EntryPatch[];
  /** The IDs that left the list. A client may never have held some of them. */
  Removed: string[];
}
