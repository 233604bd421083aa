import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import type {ChangeFile} from '../../protocol/changes.ts';
import {isServerId, type ListEntry, type ListHeader, MAX_MASTERS} from '../../protocol/list.ts';
import {keepIfUnchanged, readEntry} from './read-entry.ts';

const MAX_SERVERS = 250_000;
const MAX_WIDER_WINDOWS = 4;

interface Entries {
  byId: Map<string, ListEntry>;
  /** The entries that were left out, each with the field that was bad. */
  skipped: Map<string, string>;
}

/** One master's list at one revision. Applying changes makes a new one. */
export interface ListRevision extends Entries {
  header: ListHeader;
  servers: readonly ListEntry[];
}

/** A change file whose entries are yet to be checked. */
export interface Changes extends Pick<ChangeFile, 'Since' | 'Wider'> {
  header: ListHeader;
  Servers: unknown[];
  Changed: unknown[];
  Removed: unknown[];
}

/** Reads `list.json`, keeping the objects of `previous` for servers that are the same. */
export function readList(file: unknown, previous?: ListRevision): ListRevision {
  const header = isObject(file) && readHeader(file);
  if (!header || !Array.isArray(file.Servers)) throw new MusterError('bad_reply', 'not a server list');
  if (file.Servers.length > MAX_SERVERS) throw new MusterError('bad_reply', `over ${MAX_SERVERS} servers`);
  const entries: Entries = {byId: new Map(), skipped: new Map()};
  for (const raw of file.Servers) put(entries, raw, previous);
  return {header, ...entries, servers: [...entries.byId.values()]};
}

export function readChanges(file: unknown): Changes | undefined {
  if (!isObject(file)) return undefined;
  const header = readHeader(file);
  const {Since, Wider, Servers, Changed, Removed} = file;
  if (!header || typeof Since !== 'number' || !Array.isArray(Wider)) return undefined;
  if (!Array.isArray(Servers) || !Array.isArray(Changed) || !Array.isArray(Removed)) return undefined;
  if (Servers.length > MAX_SERVERS) return undefined;
  return {
    header,
    Since,
    Wider: Wider.slice(0, MAX_WIDER_WINDOWS).filter(isWindow),
    Servers,
    Changed,
    Removed,
  };
}

/** Gives nothing when the changes do not follow on from this revision, so the whole list must be fetched. */
export function applyChanges(list: ListRevision, changes: Changes): ListRevision | undefined {
  const {header} = changes;
  const {Epoch, Revision} = list.header;
  if (header.Epoch !== Epoch || changes.Since > Revision) return undefined;
  if (header.Revision < Revision) return list;
  if (header.Revision === Revision) return {...list, header};

  const entries: Entries = {byId: new Map(list.byId), skipped: new Map(list.skipped)};
  for (const id of changes.Removed.filter(isServerId)) {
    entries.byId.delete(id);
    entries.skipped.delete(id);
  }
  for (const raw of changes.Servers) put(entries, raw, list);
  for (const patch of changes.Changed) {
    if (!isObject(patch) || !isServerId(patch.ID)) continue;
    const entry = entries.byId.get(patch.ID);
    const badField = entries.skipped.get(patch.ID);
    if (entry) put(entries, {...entry, ...patch}, list);
    // If the patch repairs a skipped entry, only the whole list has the rest of that entry.
    else if (badField === undefined || badField in patch) return undefined;
  }
  if (entries.byId.size + entries.skipped.size > MAX_SERVERS) return undefined;
  return {header, ...entries, servers: [...entries.byId.values()]};
}

function put({byId, skipped}: Entries, raw: unknown, previous: ListRevision | undefined): void {
  if (!isObject(raw) || !isServerId(raw.ID)) return;
  const entry = readEntry(raw);
  if (typeof entry === 'string') {
    byId.delete(raw.ID);
    skipped.set(raw.ID, entry);
  } else {
    byId.set(raw.ID, keepIfUnchanged(previous?.byId.get(raw.ID), entry));
    skipped.delete(raw.ID);
  }
}

function readHeader({
  Epoch,
  Revision,
  GeneratedAt,
  Masters,
}: Record<string, unknown>): ListHeader | undefined {
  if (typeof Epoch !== 'string' || typeof Revision !== 'number') return undefined;
  if (typeof GeneratedAt !== 'string' || Number.isNaN(Date.parse(GeneratedAt))) return undefined;
  const masters = Array.isArray(Masters) ? Masters.slice(0, MAX_MASTERS) : [];
  return {Epoch, Revision, GeneratedAt, Masters: masters.filter((url) => typeof url === 'string')};
}

function isWindow(value: unknown): value is Changes['Wider'][number] {
  return isObject(value) && Number.isInteger(value.Seconds) && typeof value.Since === 'number';
}
