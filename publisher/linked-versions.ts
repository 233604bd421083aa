import fs from 'node:fs';
import {dirname, join, relative} from 'node:path';
import {gunzipSync} from 'node:zlib';
import {LIST_FILE} from '../protocol/published.ts';

export const VERSIONS_FOLDER = '.versions';
const BACK_UP_EVERY_MS = 30_000;
const SUFFIXES = ['.gz', ''];

/**
 * Publishes files that are replaced several times a second without wearing the disk. ext4 writes a file out when it
 * is renamed over another. So each version gets a name of its own, a symbolic link to it is renamed instead, and the
 * version is deleted before the kernel gets round to writing it. A power cut can therefore leave the last one empty,
 * which is why a list is also flushed to a backup now and then.
 */
export class LinkedVersions {
  readonly #root: string;
  readonly #files = new Map<string, {version: number; backedUpMs: number}>();

  constructor(root: string) {
    this.#root = root;
  }

  /** Makes `temporary` and its `.gz` the published file `name` and its `.gz`. */
  publish(temporary: string, name: string): void {
    const file = this.#files.get(name) ?? {version: 0, backedUpMs: -Infinity};
    this.#files.set(name, file);
    const path = join(this.#root, name);
    const target = this.#pathOf(name, ++file.version);
    for (const suffix of SUFFIXES) {
      fs.renameSync(temporary + suffix, target + suffix);
      fs.symlinkSync(relative(dirname(path), target + suffix), temporary + suffix);
      fs.renameSync(temporary + suffix, path + suffix);
    }
    // The version before this one stays, because a reader may have followed the link and not opened it yet.
    this.#delete(name, file.version - 2);
    if (!name.endsWith(LIST_FILE) || performance.now() - file.backedUpMs < BACK_UP_EVERY_MS) return;
    fs.appendFileSync(`${target}.gz`, '', {flush: true});
    fs.renameSync(this.#linkAs(`${target}.gz`, temporary), `${this.#pathOf(name, 'backup')}.gz`);
    file.backedUpMs = performance.now();
  }

  /** Deletes the versions of a file that is no longer published. */
  forget(name: string): void {
    const version = this.#files.get(name)?.version;
    if (version === undefined) return;
    for (const old of [version - 1, version, 'backup'] as const) this.#delete(name, old);
    this.#files.delete(name);
  }

  /**
   * Turns the links that an earlier publisher left into ordinary files. `repair` is called for a file that a power cut
   * has damaged, with the newest whole content that there is, if any.
   */
  recover(temporary: string, repair: (name: string, content: Buffer | undefined) => void): void {
    const folder = join(this.#root, VERSIONS_FOLDER);
    const stored = fs.readdirSync(folder);
    for (const name of new Set(stored.map((one) => decodeURIComponent(one.split(' ', 1).join())))) {
      const path = join(this.#root, name);
      if (!fs.lstatSync(`${path}.gz`, {throwIfNoEntry: false})) continue;
      const content = readGzip(`${path}.gz`);
      if (content && fs.existsSync(path) && content.equals(fs.readFileSync(path))) {
        for (const link of SUFFIXES.map((suffix) => path + suffix))
          if (fs.lstatSync(link).isSymbolicLink())
            fs.renameSync(this.#linkAs(fs.realpathSync(link), temporary), link);
      } else {
        repair(name, content ?? readGzip(`${this.#pathOf(name, 'backup')}.gz`));
      }
    }
    for (const one of stored) fs.rmSync(join(folder, one));
  }

  #linkAs(path: string, temporary: string): string {
    fs.linkSync(path, temporary);
    return temporary;
  }

  #delete(name: string, version: number | 'backup'): void {
    for (const suffix of SUFFIXES) fs.rmSync(this.#pathOf(name, version) + suffix, {force: true});
  }

  #pathOf(name: string, version: number | 'backup'): string {
    return join(this.#root, VERSIONS_FOLDER, `${encodeURIComponent(name)} ${version}`);
  }
}

/** Whether the file system of `temporary`, a free path, has both kinds of link. Those of Windows are not used. */
export function supportsLinks(temporary: string): boolean {
  if (process.platform === 'win32') return false;
  try {
    fs.symlinkSync('.', temporary);
    fs.linkSync(temporary, `${temporary}.gz`);
    return true;
  } catch {
    return false;
  } finally {
    for (const suffix of SUFFIXES) fs.rmSync(temporary + suffix, {force: true});
  }
}

/** Gives nothing for a file that is missing, cut short or fails its checksum. */
function readGzip(path: string): Buffer | undefined {
  try {
    return gunzipSync(fs.readFileSync(path));
  } catch {
    return undefined;
  }
}
