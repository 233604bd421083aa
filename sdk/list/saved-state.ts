import {isObject} from '../../protocol/fields.ts';
import {normalizeMasterUrl} from '../../protocol/master-url.ts';
import type {LearnedMaster} from './known-masters.ts';
import type {FollowedList} from './list-follower.ts';
import {readList} from './snapshot.ts';

/** Where a client keeps things between runs. `localStorage` is one. Either method may throw. */
export interface ListStorage {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): void | Promise<void>;
}

const LARGE_LIST_SERVERS = 1000;
const LARGE_LIST_SAVE_EVERY_MS = 60_000;

/** The masters and the list, each under a key of its own: a list that does not fit must not cost the masters. */
export class SavedState {
  readonly #storage: ListStorage | undefined;
  readonly #name: string;
  #listSavedAtMs = -Infinity;

  constructor(storage: ListStorage | undefined, name: string) {
    this.#storage = storage;
    this.#name = name;
  }

  async loadMasters(): Promise<LearnedMaster[]> {
    return (
      (await this.#load('masters', (saved) => (Array.isArray(saved) ? saved : []).filter(isMaster))) ?? []
    );
  }

  loadList(): Promise<FollowedList | undefined> {
    return this.#load('list', (saved) => {
      if (!isObject(saved)) return undefined;
      const {master, ageSeconds, receivedAtMs, wholeAtMs} = saved;
      if (typeof master !== 'string' || typeof ageSeconds !== 'number') return undefined;
      if (typeof receivedAtMs !== 'number' || typeof wholeAtMs !== 'number') return undefined;
      return {...readList(saved), master, ageSeconds, receivedAtMs, wholeAtMs};
    });
  }

  async save(masters: readonly LearnedMaster[], list: FollowedList): Promise<void> {
    await this.#store('masters', masters);
    const {header, servers, master, ageSeconds, receivedAtMs, wholeAtMs} = list;
    const isRecent = performance.now() - this.#listSavedAtMs < LARGE_LIST_SAVE_EVERY_MS;
    if (isRecent && servers.length > LARGE_LIST_SERVERS) return;
    this.#listSavedAtMs = performance.now();
    await this.#store('list', {master, ageSeconds, receivedAtMs, wholeAtMs, ...header, Servers: servers});
  }

  async #load<Value>(kind: string, read: (saved: unknown) => Value): Promise<Value | undefined> {
    try {
      return read(JSON.parse((await this.#storage?.getItem(`muster ${kind} ${this.#name}`)) ?? 'null'));
    } catch {
      return undefined;
    }
  }

  async #store(kind: string, value: unknown): Promise<void> {
    try {
      await this.#storage?.setItem(`muster ${kind} ${this.#name}`, JSON.stringify(value));
    } catch {
      // A full or missing storage costs only the next run's head start.
    }
  }
}

function isMaster(value: unknown): value is LearnedMaster {
  if (!Array.isArray(value) || typeof value[0] !== 'string') return false;
  return normalizeMasterUrl(value[0]) === value[0] && typeof value[1] === 'number';
}
