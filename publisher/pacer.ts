import {Allowance, type Cost} from './allowance.ts';
import type {Directory} from './directory.ts';
import type {Publisher} from './publisher.ts';

const IDLE_AFTER_MS = 2000;
const MIN_POLL_MS = 20;
const IDLE_POLL_MS = 50;
const BUSY_POLL_MS = 80;
/** A list that is behind is written this often whatever that costs, or in proportion less often if it is larger. */
const LONGEST_WAIT = {ms: 3000, upToBytes: 32 * 2 ** 20};

interface PacerOptions {
  /** How often `LastSeen` and `GeneratedAt` are brought up to date. */
  refreshMs: number;
  /** Is told, for each list that is written, how long its oldest change had waited in the publisher. */
  onPublish?: (lagSeconds: number) => void;
}

/**
 * Publishes at once when idle, and coalesces under load. Following the feed may use most of the allowance, and
 * the list gets what is left, so the change files stay fresh however long the list takes.
 */
export class Pacer {
  readonly #publisher: Publisher;
  readonly #directory: Directory;
  readonly #options: PacerOptions;
  readonly #forAll = new Allowance(1);
  readonly #forFeed = new Allowance(0.7);
  #spent: Cost | undefined;
  #changedMs = 0;
  #refreshAtMs = 0;
  #listDueAtMs = 0;

  constructor(publisher: Publisher, directory: Directory, options: PacerOptions) {
    this.#publisher = publisher;
    this.#directory = directory;
    this.#options = options;
  }

  /** Does what is due, and gives the milliseconds to rest. */
  async turn(): Promise<number> {
    const publisher = this.#publisher;
    const startedMs = performance.now();
    const mayWriteList = Math.min(this.#forAll.freeAtMs, this.#listDueAtMs) <= startedMs;
    try {
      if (await publisher.follow()) this.#changedMs = startedMs;
      this.#charge([this.#forFeed, this.#forAll], startedMs);
      const behindSinceMs = publisher.listBehindSinceMs;
      if (mayWriteList && behindSinceMs !== undefined) {
        publisher.writeList();
        this.#listDueAtMs =
          startedMs + LONGEST_WAIT.ms * Math.max(1, publisher.listBytes / LONGEST_WAIT.upToBytes);
        this.#options.onPublish?.((performance.now() - behindSinceMs) / 1000);
      }
      if (startedMs >= this.#refreshAtMs && (await publisher.refresh()))
        this.#refreshAtMs = startedMs + this.#options.refreshMs;
    } catch (error) {
      publisher.noteFailure(error);
      throw error;
    } finally {
      this.#charge([this.#forAll], startedMs);
    }
    const feedDueAtMs = Math.min(this.#forFeed.freeAtMs, this.#listDueAtMs);
    return Math.max(startedMs + this.#pollMs(startedMs), feedDueAtMs) - performance.now();
  }

  #pollMs(nowMs: number): number {
    if (nowMs - this.#changedMs > IDLE_AFTER_MS) return IDLE_POLL_MS;
    // Polls use up the same allowance as the list, so they are made less often while the list has to wait.
    return Math.max(MIN_POLL_MS, Math.min(BUSY_POLL_MS, (this.#forAll.freeAtMs - nowMs) / 2));
  }

  /** Charges all that the process has used since the last charge. Starting up is free. */
  #charge(allowances: Allowance[], startedMs: number): void {
    const {user, system} = process.cpuUsage();
    const before = this.#spent;
    this.#spent = {cpuMs: (user + system) / 1000, diskBytes: this.#directory.bytesWritten};
    if (!before || this.#refreshAtMs === 0) return;
    const diskBytes = this.#directory.isInMemory ? 0 : this.#spent.diskBytes - before.diskBytes;
    for (const allowance of allowances)
      allowance.spend({cpuMs: this.#spent.cpuMs - before.cpuMs, diskBytes}, startedMs);
  }
}
