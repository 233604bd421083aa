import {hash} from 'node:crypto';
import {isObject} from '../../common/is-object.ts';
import {badFile, readJsonArrayFile} from '../text-file.ts';

export const WHITELIST_FILE = 'whitelist.json';

/** An item of `whitelist.json`. A label says whose the key is. */
export type KeyItem = string | {key: string; label: string};

/** The keys that make a server official. */
export class Whitelist {
  readonly loadedAt = new Date();
  /** By the hash of each key. */
  readonly labels = new Map<string, string | undefined>();
  readonly #hashByKey = new Map<string, string>();
  readonly #usedHashes = new Set<string>();

  constructor(items: KeyItem[]) {
    for (const {key, label} of items.map(labelled)) {
      const keyHash = hashKey(key);
      this.#hashByKey.set(key, keyHash);
      this.labels.set(keyHash, label ?? this.labels.get(keyHash));
    }
  }

  get size(): number {
    return this.labels.size;
  }

  /**
   * What the database keeps in place of a valid key, so that it can tell whose key was removed. Asking counts as a
   * use of the key.
   */
  hashOf(key: string): string | undefined {
    const keyHash = this.#hashByKey.get(key);
    if (keyHash) this.#usedHashes.add(keyHash);
    return keyHash;
  }

  hasHash(keyHash: string): boolean {
    return this.labels.has(keyHash);
  }

  /** The hashes of the keys that were used since the last call. */
  takeUsedHashes(): string[] {
    const hashes = [...this.#usedHashes];
    this.#usedHashes.clear();
    return hashes;
  }
}

export function hashKey(key: string): string {
  return hash('sha256', `muster key ${key}`, 'base64url').slice(0, 22);
}

/** A short hash that identifies a key without revealing it. */
export function fingerprintOf(keyHash: string): string {
  return Buffer.from(keyHash, 'base64url').toString('hex', 0, 6);
}

export function labelled(item: KeyItem): {key: string; label?: string} {
  return typeof item === 'string' ? {key: item} : item;
}

/** Gives nothing if there is no such file. */
export function readKeys(path: string): KeyItem[] | undefined {
  const items = readJsonArrayFile(path)?.map((item, index) => {
    const read = readKeyItem(item);
    if (read === undefined)
      throw badFile(path, `item ${index + 1} is not a string, or an object with the strings key and label`);
    return read;
  });
  return items?.filter((item) => labelled(item).key !== '');
}

function readKeyItem(item: unknown): KeyItem | undefined {
  const members = Object.entries(isObject(item) ? item : {key: item});
  const byName = new Map(members.map(([name, value]) => [name.trim().toLowerCase(), value ?? undefined]));
  const {key, label = '', ...others} = Object.fromEntries(byName);
  if (byName.size < members.length || Object.keys(others).length > 0) return undefined;
  if (typeof key !== 'string' || typeof label !== 'string') return undefined;
  return label.trim() === '' ? key.trim() : {key: key.trim(), label: label.trim()};
}
