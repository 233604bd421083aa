import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {normalizeMasterUrl} from '../../protocol/master-url.ts';
import {isDowngrade} from './download.ts';
import {KnownMasters, type LearnedMaster} from './known-masters.ts';
import type {FollowedList} from './list-follower.ts';
import {readList, type ListRevision} from './list-revision.ts';

/** Where a client keeps things between runs. `localStorage` is one. Either method may throw. */
export interface ListStorage {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): void | Promise<void>;
}

/** The same storage, keeping the learned masters but not the list. */
export function mastersOnly(storage: ListStorage): ListStorage {
  const isKept = (key: string): boolean => key.startsWith(keyOf('masters', ''));
  return {
    getItem: (key) => (isKept(key) ? storage.getItem(key) : undefined),
    setItem: (key, value) => (isKept(key) ? storage.setItem(key, value) : undefined),
  };
}

const LARGE_LIST_SERVERS = 1000;
const LARGE_LIST_SAVE_EVERY_MS = 60_000;

/**
 * Saves the learned masters and the last list under separate keys, so that the masters are still saved when the
 * list is too large for the storage. Each configured master has a group: the masters that it named, or that
 * named it. Only the members of one group share a saved list, so unrelated masters can use the same storage.
 */
export class SavedState {
  readonly #storage: ListStorage | undefined;
  readonly #groups: [url: string, group: KnownMasters][];
  #listSavedAtMs = -Infinity;

  constructor(storage: ListStorage | undefined, configured: readonly string[]) {
    if (storage && (typeof storage.getItem !== 'function' || typeof storage.setItem !== 'function')) {
      const problem = 'storage must have getItem and setItem, as fileStorage(folder) and localStorage do.';
      throw new MusterError('invalid_option', problem);
    }
    this.#storage = storage;
    this.#groups = configured.map((url) => [url, new KnownMasters(url)]);
  }

  /** The most recently named first. */
  async loadMasters(): Promise<LearnedMaster[]> {
    for (const [url, group] of this.#groups) {
      const saved = await this.#load('masters', url);
      if (Array.isArray(saved)) group.restore(saved.filter(isMaster));
    }
    return this.#groups.flatMap(([, {learned}]) => learned).sort(([, a], [, b]) => b - a);
  }

  /** The newest list of any group. Call `loadMasters` first. */
  async loadList(): Promise<FollowedList | undefined> {
    const urls = new Set(this.#groups.flatMap(([, {all}]) => all));
    const found = await Promise.all([...urls].map((url) => this.#load('list', url)));
    const [newest] = found.filter(isList).sort((a, b) => b.receivedAtMs - a.receivedAtMs);
    if (!newest) return undefined;
    const {master, ageSeconds, receivedAtMs, wholeAtMs} = newest;
    try {
      return {...readList(newest), master, ageSeconds, receivedAtMs, wholeAtMs};
    } catch {
      return undefined;
    }
  }

  /** Takes in the masters that `source` named in a reply. */
  learn(source: string, named: readonly string[]): void {
    for (const [url, group] of this.#groups) {
      const isNamed = named.some((text) => normalizeMasterUrl(text) === url) && !isDowngrade(url, source);
      if (isNamed || group.all.includes(source)) group.learn(source, named);
    }
  }

  async save(list: FollowedList): Promise<void> {
    const {header, servers, master, ageSeconds, receivedAtMs, wholeAtMs} = list;
    const related = this.#groups.filter(([, {all}]) => all.includes(master));
    for (const [url, {learned}] of related) await this.#store('masters', url, learned);
    const owner = related[0]?.[0] ?? master;
    const isRecent = performance.now() - this.#listSavedAtMs < LARGE_LIST_SAVE_EVERY_MS;
    if (isRecent && servers.length > LARGE_LIST_SERVERS) return;
    this.#listSavedAtMs = performance.now();
    await this.#store('list', owner, {
      master,
      ageSeconds,
      receivedAtMs,
      wholeAtMs,
      ...header,
      Servers: servers,
    });
  }

  async #load(kind: string, url: string): Promise<unknown> {
    try {
      return JSON.parse((await this.#storage?.getItem(keyOf(kind, url))) ?? 'null');
    } catch {
      return undefined;
    }
  }

  async #store(kind: string, url: string, value: unknown): Promise<void> {
    try {
      await this.#storage?.setItem(keyOf(kind, url), JSON.stringify(value));
    } catch {
      // The refresh itself worked. Without the storage, the next run only has to start afresh.
    }
  }
}

function keyOf(kind: string, url: string): string {
  return `muster ${kind} ${url}`;
}

function isList(value: unknown): value is Omit<FollowedList, keyof ListRevision> {
  if (!isObject(value) || typeof value.master !== 'string') return false;
  return [value.ageSeconds, value.receivedAtMs, value.wholeAtMs].every((time) => typeof time === 'number');
}

function isMaster(value: unknown): value is LearnedMaster {
  if (!Array.isArray(value) || typeof value[0] !== 'string') return false;
  return normalizeMasterUrl(value[0]) === value[0] && typeof value[1] === 'number';
}
