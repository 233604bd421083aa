import type {Entry} from './feed.ts';

/** An entry with a longer changed value is sent whole, so that the log never holds a second copy of the list. */
export const MAX_PATCH_LENGTH = 256;

/** What happened to one ID lately. */
export interface ChangeRecord {
  id: string;
  /** Reads of the feed are numbered from 1. These are the last that changed it, and that replaced or removed it. */
  read: number;
  wholeRead: number;
  /** For each field that has changed since `wholeRead`, the read that changed it and its JSON, `,"Name":value`. */
  fields: Map<string, {read: number; json: string}> | undefined;
}

/** Which fields of which entries changed in which read of the feed. */
export class ChangeLog {
  /** The read that is under way. */
  read = 1;
  readonly #records = new Map<string, ChangeRecord>();
  #changed: ChangeRecord[] = [];

  /** Notes that an entry is new or gone, or changed in an unknown way, so that it must be sent whole. */
  noteWhole(id: string): void {
    const record = this.#touch(id);
    record.wholeRead = this.read;
    record.fields = undefined;
  }

  /** `alsoChanged` names fields to send even if they are the same in both. */
  noteDifference(before: Entry, after: Entry, alsoChanged: string[]): void {
    const patches = patchesOf(after, [...changedFields(before, after), ...alsoChanged]);
    if (patches.some(([, json]) => json.length > MAX_PATCH_LENGTH)) return this.noteWhole(after.ID);
    if (patches.length === 0) return;
    const fields = (this.#touch(after.ID).fields ??= new Map());
    for (const [name, json] of patches) fields.set(name, {read: this.read, json: `,"${name}":${json}`});
  }

  /** Ends the read, and gives the records that it changed. */
  endRead(): ChangeRecord[] {
    const changed = this.#changed;
    this.#changed = [];
    this.read++;
    return changed;
  }

  forget({id}: ChangeRecord): void {
    this.#records.delete(id);
  }

  #touch(id: string): ChangeRecord {
    const record = this.#records.get(id) ?? {id, read: 0, wholeRead: 0, fields: undefined};
    this.#records.set(id, record);
    this.#changed.push(record);
    record.read = this.read;
    return record;
  }
}

/** The names of the fields that differ, `LastSeen` aside. */
export function changedFields(before: Record<string, unknown>, after: Record<string, unknown>): string[] {
  const names: string[] = [];
  for (const name in after)
    if (before[name] !== after[name] && JSON.stringify(before[name]) !== JSON.stringify(after[name]))
      names.push(name);
  for (const name in before)
    if (name !== 'LastSeen' && before[name] !== undefined && !(name in after)) names.push(name);
  return names;
}

/** The JSON that a change file holds for each of these fields. */
export function patchesOf(entry: Record<string, unknown>, names: string[]): [name: string, json: string][] {
  return names.map((name) => [name, JSON.stringify(entry[name] ?? null)]);
}
