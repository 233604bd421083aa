import {once} from 'node:events';
import {chmodSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {type FSWatcher, watch} from 'chokidar';
import type {Logger} from 'pino';
import {codeOf, messageOf, MusterError} from '../../common/errors.ts';
import {badFile} from '../text-file.ts';
import {BanList, BANS_FILE, readBans} from './bans.ts';
import {readKeys, Whitelist, WHITELIST_FILE} from './whitelist.ts';

const POLL_MS = 250;

/** The whitelist and the bans in force. A file that breaks leaves its last good content in force. */
export class AccessFiles {
  whitelist: Whitelist;
  bans: BanList;
  /** Why the last reading of a file failed, by path. */
  readonly problems = new Map<string, string>();
  readonly #home: string;
  readonly #log: Logger;
  readonly #whitelistPath: string;
  readonly #bansPath: string;
  #watcher: FSWatcher | undefined;
  #timers: NodeJS.Timeout[] = [];
  /** `#stamp()` as of the last reading. */
  #readStamp = '';
  #wasBehind = false;

  /** Throws if a file is broken, since there is no good content to fall back on yet. */
  constructor(home: string, log: Logger) {
    this.#home = home;
    this.#log = log;
    this.#whitelistPath = join(home, WHITELIST_FILE);
    this.#bansPath = join(home, BANS_FILE);
    createWhitelist(this.#whitelistPath);
    this.whitelist = this.#readWhitelist();
    this.bans = new BanList(readBans(this.#bansPath));
  }

  async watch(backstopMs: number): Promise<void> {
    const watched = [this.#home, this.#whitelistPath, this.#bansPath];
    // A watch on the file itself goes deaf after quick renames.
    this.#watcher = watch(this.#home, {
      depth: 0,
      ignoreInitial: true,
      ignored: (path) => !watched.includes(join(path)),
      awaitWriteFinish: {stabilityThreshold: 100, pollInterval: 25},
    });
    this.#watcher.on('all', (_event, path) => {
      this.#log.info({file: path}, 'reading a changed file');
      this.#reload();
    });
    this.#watcher.on('error', (error) => this.#log.warn(`cannot watch ${this.#home}: ${messageOf(error)}`));
    this.#timers = [setInterval(() => this.#poll(), POLL_MS), setInterval(() => this.#reload(), backstopMs)];
    await once(this.#watcher, 'ready').catch(() => {});
    this.#reload();
  }

  async close(): Promise<void> {
    this.#timers.forEach(clearInterval);
    await this.#watcher?.close();
  }

  /** The watcher misses a new mode or owner, and gives up on a file that it once could not read. */
  #poll(): void {
    const isBehind = this.#stamp() !== this.#readStamp;
    // One more turn lets a write in place end.
    if (isBehind && this.#wasBehind) this.#reload();
    else this.#wasBehind = isBehind;
  }

  #stamp(): string {
    return [this.#whitelistPath, this.#bansPath].map(stampOf).join();
  }

  #reload(): void {
    this.#readStamp = this.#stamp();
    this.#wasBehind = false;
    this.#attempt(this.#whitelistPath, () => (this.whitelist = this.#readWhitelist()));
    this.#attempt(this.#bansPath, () => (this.bans = new BanList(readBans(this.#bansPath))));
  }

  #attempt(path: string, read: () => unknown): void {
    try {
      read();
      this.problems.delete(path);
    } catch (error) {
      this.problems.set(path, messageOf(error));
      this.#log.error(`${messageOf(error)}; its last good content stays in force`);
    }
  }

  #readWhitelist(): Whitelist {
    const path = this.#whitelistPath;
    // First, since a broken file holds keys too.
    try {
      if (process.platform !== 'win32' && (statSync(path).mode & 0o777) !== 0o600) chmodSync(path, 0o600);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') this.#log.warn(`cannot make ${path} private: ${messageOf(error)}`);
    }
    const keys = readKeys(path);
    // An editor may be between removing the file and writing it.
    if (!keys) throw badFile(path, 'it is gone');
    return new Whitelist(keys);
  }
}

/** Differs after any change to a file's content, mode or owner. */
function stampOf(path: string): string {
  try {
    const {ino, size, mtimeMs, ctimeMs} = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch (error) {
    return String(codeOf(error));
  }
}

function createWhitelist(path: string): void {
  try {
    writeFileSync(path, '[]\n', {flag: 'wx', mode: 0o600});
  } catch (cause) {
    if (codeOf(cause) !== 'EEXIST')
      throw new MusterError('bad_file', `cannot create ${path}: ${messageOf(cause)}`, {cause});
  }
}
