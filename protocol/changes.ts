import type {ListEntry, ListHeader} from './list.ts';

/**
 * How far back each change file reaches, narrowest first. The narrowest is rewritten on each change. A wider
 * one is rewritten just often enough to reach the next narrower one, so a client applies them widest first.
 */
export const WINDOW_SECONDS = [5, 40, 300] as const;

/** The fields of one entry that changed; `null` removes a field. */
export type EntryPatch = {ID: string} & {[Name in keyof ListEntry]?: ListEntry[Name] | null};

/** Brings a list of the same `Epoch`, at any revision from `Since` to `Revision`, up to `Revision`. */
export interface ChangeFile extends ListHeader {
  Since: number;
  /** The wider windows, narrowest first, and the `Since` that each had when this file was written. */
  Wider: {Seconds: number; Since: number}[];
  /** Whole entries, each of which replaces any entry with its `ID`. */
  Servers: ListEntry[];
  Changed: EntryPatch[];
  /** The IDs that left the list. A client may never have held some of them. */
  Removed: string[];
}
