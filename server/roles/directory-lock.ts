import {appendFileSync, chmodSync, mkdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import type {DatabaseSync} from 'node:sqlite';
import {messageOf, MusterError} from '../../common/errors.ts';
import {loadSqlite} from '../database/sqlite.ts';

const LOCK_FILE = '.lock';
/** The wait lets a killed publisher finish exiting, and lets one of two that start together win. */
const WAIT_MS = 250;

/**
 * Keeps a directory to one publisher. Node.js has no file locks, so this is SQLite's on an empty file: the
 * operating system releases it however the process ends.
 */
export class DirectoryLock {
  readonly #directory: string;
  readonly #path: string;
  #held: {database: DatabaseSync; inode: bigint} | undefined;

  constructor(directory: string) {
    this.#directory = directory;
    this.#path = join(directory, LOCK_FILE);
  }

  /** False once the file was deleted, since another publisher could then lock a new one. */
  get isHeld(): boolean {
    const inode = statSync(this.#path, {bigint: true, throwIfNoEntry: false})?.ino;
    return this.#held !== undefined && this.#held.inode === inode;
  }

  take(): void {
    this.release();
    let database: DatabaseSync | undefined;
    try {
      // nginx must be able to enter the folder, but the file is private, since any reader could lock it.
      if (mkdirSync(this.#directory, {recursive: true})) chmodSync(this.#directory, 0o755);
      appendFileSync(this.#path, '', {mode: 0o600});
      const inode = statSync(this.#path, {bigint: true}).ino;
      database = new (loadSqlite().DatabaseSync)(this.#path);
      database.exec(`PRAGMA busy_timeout = ${WAIT_MS}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
      this.#held = {database, inode};
    } catch (cause) {
      database?.close();
      const message =
        messageOf(cause) === 'database is locked'
          ? `another publisher is writing to ${this.#directory}; stop it, or give this master its own [PUBLISHER] directory`
          : `cannot write to ${this.#directory}: ${messageOf(cause)}`;
      throw new MusterError('directory', message, {cause});
    }
  }

  release(): void {
    this.#held?.database.close();
    this.#held = undefined;
  }
}
