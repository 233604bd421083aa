import {randomBytes, randomUUID} from 'node:crypto';
import {existsSync, linkSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import envPaths from 'env-paths';
import {messageOf} from '../../common/errors.ts';

const KEY_BYTES = 32;

interface UserKey {
  key: string;
  /** Why the key could not be saved, and so lasts only for this run. */
  problem?: string;
}

/**
 * Returns the random key that all of this user's servers derive their secrets from, and creates it on first use. It
 * lives in the user's data folder or, for a service whose home is read-only, in the temporary folder.
 */
export function loadUserKey(): UserKey {
  try {
    return {key: keyIn(envPaths('muster', {suffix: ''}).data)};
  } catch (error) {
    try {
      return {key: keyIn(privateTemporaryFolder())};
    } catch {
      return {key: newKey(), problem: messageOf(error)};
    }
  }
}

function keyIn(folder: string): string {
  const path = join(folder, 'announcer-key');
  if (!existsSync(path)) {
    mkdirSync(folder, {recursive: true, mode: 0o700});
    const draft = `${path}.${randomUUID()}`;
    try {
      writeFileSync(draft, `${newKey()}\n`, {mode: 0o600, flush: true});
      // Unlike a rename, a link never replaces a file, so processes that start together agree on one key.
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft, {force: true});
    }
  }
  const key = readFileSync(path, 'utf8').trim();
  if (key.length < 2 * KEY_BYTES) throw new Error(`${path} is damaged, so delete it`);
  return key;
}

/** Anyone can create files in the temporary folder, and whoever planted a key there would know every secret. */
function privateTemporaryFolder(): string {
  const userId = process.getuid?.() ?? 0;
  const folder = join(tmpdir(), `muster-user-${userId}`);
  mkdirSync(folder, {recursive: true, mode: 0o700});
  if (lstatSync(folder).uid !== userId) throw new Error(`${folder} belongs to another user`);
  return folder;
}

function newKey(): string {
  return randomBytes(KEY_BYTES).toString('hex');
}
