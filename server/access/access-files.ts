import {once} from 'node:events';
import {chmodSync, existsSync, statSync, writeFileSync} from 'node:fs';
import {basename, join} from 'node:path';
import {type FSWatcher, watch} from 'chokidar';
import type {Logger} from 'pino';
import {codeOf, messageOf} from '../../common/errors.ts';
import {badFile} from '../text-file.ts';
import {BanList, BANS_FILE, readBans} from './bans.ts';
import {readKeys, Whitelist, WHITELIST_FILE} from './whitelist.ts';

/** How long a changed file must be left alone before it is read, so that a write in place can finish. */
const SETTLE_MS = 100;
/** Kubernetes updates a mounted ConfigMap or Secret by replacing the link `..data`. */
const WATCHED_NAMES = [WHITELIST_FILE, BANS_FILE, '..data'];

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
  #hasReadWhitelist = false;
  #watcher: FSWatcher | undefined;
  #backstop: NodeJS.Timeout | undefined;
  #settling: NodeJS.Timeout | undefined;

  /** Throws if a file is broken, since there is no good content to fall back on yet. */
  constructor(home: string, log: Logger) {
    this.#home = home;
    this.#log = log;
    this.#whitelistPath = join(home, WHITELIST_FILE);
    this.#bansPath = join(home, BANS_FILE);
    this.#createWhitelist();
    this.whitelist = this.#readWhitelist();
    this.bans = new BanList(readBans(this.#bansPath));
  }

  async watch(backstopMs: number): Promise<void> {
    const watched = [this.#home, this.#whitelistPath, this.#bansPath];
    // The folder is watched too, because a watch on a file stops reporting after quick renames.
    this.#watcher = watch(this.#home, {depth: 0, ignored: (path) => !watched.includes(join(path))});
    // Only raw events report a new mode or owner, or a file that could not be read before.
    this.#watcher.on('raw', (_event, file) => {
      if (!WATCHED_NAMES.includes(basename(file ?? ''))) return;
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => {
        this.#log.info({file}, 'reading a changed file');
        this.#reload();
      }, SETTLE_MS);
    });
    this.#watcher.on('error', (error) => this.#log.warn(`cannot watch ${this.#home}: ${messageOf(error)}`));
    this.#backstop = setInterval(() => this.#reload(), backstopMs);
    await once(this.#watcher, 'ready').catch(() => {});
    this.#reload();
  }

  async close(): Promise<void> {
    clearInterval(this.#backstop);
    clearTimeout(this.#settling);
    await this.#watcher?.close();
  }

  #reload(): void {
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
    // The mode is restored before parsing, since a file that does not parse still holds keys.
    try {
      if (process.platform !== 'win32' && (statSync(path).mode & 0o777) !== 0o600) chmodSync(path, 0o600);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') this.#log.warn(`cannot make ${path} private: ${messageOf(error)}`);
    }
    const keys = readKeys(path);
    // An editor may be between removing the file and writing it.
    if (!keys && this.#hasReadWhitelist) throw badFile(path, 'it is gone');
    this.#hasReadWhitelist ||= keys !== undefined;
    return new Whitelist(keys ?? []);
  }

  /** The folder may be read-only, as it often is in a container. The master then runs with no keys. */
  #createWhitelist(): void {
    const path = this.#whitelistPath;
    try {
      if (!existsSync(path)) writeFileSync(path, '[]\n', {flag: 'wx', mode: 0o600});
    } catch (error) {
      this.#log.info(`cannot create ${path}, so there are no keys yet: ${messageOf(error)}`);
    }
  }
}
