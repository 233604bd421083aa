import {MusterError} from '../../common/errors.ts';

const TICK_MS = 1000;
/** This must be shorter than the time after which nginx hands a post to another API. */
const STALL_MS = 6000;
/** How long it takes to read the requests that piled up during a stall. */
const DRAIN_MS = 2000;

/**
 * Notices that this process stood still, as when it is stopped or swapped out. The posts that waited for it have
 * gone to another API by then, and committing them would undo their senders' newer ones.
 */
export class StallWatch {
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  #tickedMs = performance.now();
  #staleUntilMs = 0;

  /** Throws during the first moments after a stall. */
  refuseIfStale(nowMs = performance.now()): void {
    this.#tick(nowMs);
    if (nowMs < this.#staleUntilMs) throw new MusterError('backlog', 'this process has just stood still');
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #tick(nowMs = performance.now()): void {
    if (nowMs - this.#tickedMs > STALL_MS) this.#staleUntilMs = nowMs + DRAIN_MS;
    this.#tickedMs = nowMs;
  }
}
