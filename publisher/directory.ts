import fs from 'node:fs';
import {join} from 'node:path';
import {codeOf, messageOf, MusterError} from '../common/errors.ts';
import {renameOverSync} from '../common/rename.ts';
import {CHANGES_FOLDER, DETAILS_FOLDER} from '../protocol/published.ts';
import {gzipOf, type Part, textPart} from './gzip-parts.ts';
import {LinkedVersions, supportsLinks, VERSIONS_FOLDER} from './linked-versions.ts';
import {versionStamp} from './version-stamp.ts';

const TEMPORARY_FOLDER = '.tmp';
/** tmpfs and ramfs, as Linux's statfs names them. */
const MEMORY_FILE_SYSTEMS = [0x01021994, 0x858458f6];
const FAILURE_CODES: Record<string, string> = {
  ENOENT: 'directory_gone',
  ENOSPC: 'directory_full',
  EDQUOT: 'directory_full',
};

/** The served folder. A reader of any file in it sees a whole old version or a whole new one. */
export class Directory {
  readonly path: string;
  bytesWritten = 0;
  readonly #temporary: string;
  /** Undefined where there is no disk to spare, or no links to do it with. */
  #links: LinkedVersions | undefined;

  constructor(path: string) {
    this.path = path;
    this.#temporary = join(path, TEMPORARY_FOLDER, String(process.pid));
  }

  /** Makes the folders, and repairs what a killed publisher or a power cut left half-written. */
  prepare(): void {
    this.#explainFailure(() => {
      for (const folder of ['.', CHANGES_FOLDER, DETAILS_FOLDER, TEMPORARY_FOLDER, VERSIONS_FOLDER])
        this.makeFolder(folder);
      for (const name of this.list(TEMPORARY_FOLDER))
        fs.rmSync(join(this.path, TEMPORARY_FOLDER, name), {force: true});
      const links = new LinkedVersions(this.path);
      links.recover(this.#temporary, (name, content) =>
        content ? this.write(name, content) : this.remove(name),
      );
      this.#links = !isInMemory(this.path) && supportsLinks(this.#temporary) ? links : undefined;
    });
  }

  makeFolder(folder: string): void {
    const path = join(this.path, folder);
    // nginx runs as another user, and a service's umask is often strict.
    if (fs.mkdirSync(path, {recursive: true})) fs.chmodSync(path, 0o755);
  }

  list(folder: string): string[] {
    return fs.readdirSync(join(this.path, folder));
  }

  freeBytes(): number {
    const {bavail, bsize, blocks} = this.#explainFailure(() => fs.statfsSync(this.path));
    // A file system with no limit, such as ramfs, reports no blocks at all.
    return blocks === 0 ? Infinity : bavail * bsize;
  }

  read(name: string): string | undefined {
    const path = join(this.path, name);
    return fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : undefined;
  }

  /** Replaces a file that seldom changes, and its `.gz`; or neither, if there is no room for both. */
  write(name: string, content: string | Buffer): void {
    this.#replace(name, [textPart(content)], undefined);
  }

  /** Does the same for a file that changes all the time. */
  writeParts(name: string, parts: Part[]): void {
    this.#replace(name, parts, this.#links);
  }

  remove(name: string): void {
    this.#explainFailure(() => {
      removePair(join(this.path, name));
      this.#links?.forget(name);
    });
  }

  #replace(name: string, parts: Part[], links: LinkedVersions | undefined): void {
    const path = join(this.path, name);
    const temporary = this.#temporary;
    this.#explainFailure(() => {
      const plain = parts.map((part) => part.plain);
      const gzip = gzipOf(parts);
      const stamp = versionStamp(gzip);
      try {
        this.#writeWhole(temporary, plain, stamp);
        this.#writeWhole(`${temporary}.gz`, gzip, stamp);
        if (links) return links.publish(temporary, name);
        renameOverSync(`${temporary}.gz`, `${path}.gz`);
        renameOverSync(temporary, path);
      } catch (error) {
        removePair(temporary);
        throw error;
      }
    });
  }

  #writeWhole(path: string, parts: Buffer[], stamp: number): void {
    const size = parts.reduce((sum, part) => sum + part.length, 0);
    const descriptor = fs.openSync(path, 'w');
    try {
      const written = fs.writevSync(descriptor, parts);
      this.bytesWritten += written;
      if (written < size)
        throw new MusterError('ENOSPC', `no space left: ${written} of ${size} bytes were written`);
      fs.fchmodSync(descriptor, 0o644);
      fs.futimesSync(descriptor, stamp, stamp);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  #explainFailure<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (cause) {
      const code = FAILURE_CODES[String(codeOf(cause))] ?? 'directory';
      throw new MusterError(code, `cannot write to ${this.path}: ${messageOf(cause)}`, {cause});
    }
  }
}

function isInMemory(path: string): boolean {
  return MEMORY_FILE_SYSTEMS.includes(fs.statfsSync(path).type);
}

function removePair(path: string): void {
  fs.rmSync(path, {force: true});
  fs.rmSync(`${path}.gz`, {force: true});
}
