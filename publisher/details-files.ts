import {codeOf} from '../common/errors.ts';
import {SERVER_ID_PATTERN} from '../protocol/list.ts';
import {DETAILS_FOLDER, detailsFile} from '../protocol/published.ts';
import type {Directory} from './directory.ts';
import type {DetailsVersion, Feed, Shown} from './feed.ts';

const PAGE_SIZE = 200;
const ownFile = new RegExp(`^(${SERVER_ID_PATTERN})[.]json`);

interface Limits {
  /** The space that details must leave free. */
  reserveBytes: number;
  /** About how much to write before giving the list its turn. */
  maxBytes: number;
}

/**
 * Keeps `servers/<ID>.json` in step with the entries, each written before the list that announces it. The list comes
 * first, though: details for which there is no space or no time wait, and have no file until then.
 */
export class DetailsFiles {
  /** Whether some details are waiting for space. */
  isShortOfSpace = false;
  readonly #directory: Directory;
  /** The files that exist. The version of one that an earlier publisher left is unknown. */
  readonly #files = new Map<string, {version?: DetailsVersion; bytes: number}>();
  readonly #waiting = new Map<string, DetailsVersion>();

  constructor(directory: Directory) {
    this.#directory = directory;
    for (const name of directory.list(DETAILS_FOLDER)) {
      const id = ownFile.exec(name)?.[1];
      if (id) this.#files.set(id, {bytes: 0});
    }
  }

  note({id, endpoint, entry: {DetailsRevision: revision}}: Shown): void {
    if (revision === undefined) return this.remove(id);
    const file = this.#files.get(id);
    if (file?.version?.revision === revision) {
      file.version.endpoint = endpoint;
      this.#waiting.delete(id);
    } else {
      this.#waiting.set(id, {endpoint, revision});
    }
  }

  remove(id: string): void {
    this.#waiting.delete(id);
    this.#removeFile(id);
  }

  keepOnly(list: {has(id: string): boolean}): void {
    for (const id of [...this.#files.keys(), ...this.#waiting.keys()]) if (!list.has(id)) this.remove(id);
  }

  async writeWaiting(feed: Feed, {reserveBytes, maxBytes}: Limits): Promise<void> {
    const queue = [...this.#waiting];
    const hasRoom = (): boolean => this.#directory.freeBytes() > reserveBytes;
    let bytes = 0;
    this.isShortOfSpace = queue.length > 0 && !hasRoom();
    while (queue.length > 0 && bytes < maxBytes && !this.isShortOfSpace) {
      const page = queue.splice(0, PAGE_SIZE);
      const stored = await feed.details(page.map(([, {endpoint}]) => endpoint));
      for (const [id, version] of page) {
        const {revision, body = ''} = stored.get(version.endpoint) ?? {};
        bytes += body.length;
        this.#waiting.delete(id);
        if (revision === version.revision) {
          this.isShortOfSpace ||= !hasRoom() || !this.#write(id, version, body);
          if (!this.isShortOfSpace) continue;
          this.#removeFile(id);
        }
        // Details that have changed again wait for the next read of the feed, which names their new revision.
        this.#waiting.set(id, version);
      }
    }
    // A client would take an outdated file for the revision that the entry names.
    for (const [id] of queue) this.#removeFile(id);
  }

  /** Runs `write`. While it fails for lack of space, the largest details make way for it. */
  makeWayFor(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (codeOf(error) !== 'directory_full' || this.#files.size === 0) throw error;
      const largestFirst = [...this.#files].sort(([, one], [, other]) => other.bytes - one.bytes);
      for (const [id, {version}] of largestFirst.slice(0, Math.ceil(largestFirst.length / 8))) {
        this.#removeFile(id);
        if (version && !this.#waiting.has(id)) this.#waiting.set(id, version);
      }
      this.makeWayFor(write);
    }
  }

  /** Gives whether there was space. */
  #write(id: string, version: DetailsVersion, body: string): boolean {
    try {
      this.#directory.write(detailsFile(id), body);
    } catch (error) {
      if (codeOf(error) === 'directory_full') return false;
      this.#waiting.set(id, version);
      throw error;
    }
    this.#files.set(id, {version, bytes: body.length});
    return true;
  }

  #removeFile(id: string): void {
    if (!this.#files.has(id)) return;
    this.#directory.remove(detailsFile(id));
    this.#files.delete(id);
  }
}
