import {hash} from 'node:crypto';
import {badFile, readJsonArrayFile} from '../text-file.ts';

export const WHITELIST_FILE = 'whitelist.json';

/** The keys that make a server official. */
export class Whitelist {
  readonly loadedAt = new Date();
  readonly #hashByKey: Map<string, string>;
  readonly #hashes: Set<string>;

  constructor(keys: string[]) {
    this.#hashByKey = new Map(keys.map((key) => [key, hashKey(key)]));
    this.#hashes = new Set(this.#hashByKey.values());
  }

  get size(): number {
    return this.#hashes.size;
  }

  /** What the database keeps in place of a valid key, so that it can tell whose key was removed. */
  hashOf(key: string): string | undefined {
    return this.#hashByKey.get(key);
  }

  hasHash(keyHash: string): boolean {
    return this.#hashes.has(keyHash);
  }
}

export function hashKey(key: string): string {
  return hash('sha256', `muster key ${key}`, 'base64url').slice(0, 22);
}

/** Gives nothing if there is no such file. */
export function readKeys(path: string): string[] | undefined {
  const keys = readJsonArrayFile(path)?.map((key, index) => {
    if (typeof key !== 'string') throw badFile(path, `item ${index + 1} is not a string`);
    return key.trim();
  });
  return keys?.filter((key) => key !== '');
}
