import {setImmediate as nextTurn, setTimeout as sleep} from 'node:timers/promises';

/** The time from the start of one commit to the next, while posts keep arriving. */
const COMMIT_GAP_MS = 100;
/** A group of this size is cheap enough for each post, and waiting for more would tie up connections. */
const FULL_GROUP = 64;
const MAX_SKIPPED_WAITS = 1024;

/**
 * Decides how long a commit waits for more posts. A commit costs far more than one more post in it, so on an
 * ordinary day the wait saves most of the master's work. A post that comes alone does not wait.
 */
export class Gathering {
  #commitMs = -Infinity;
  #arrivalMs = 0;
  #waitsToSkip = 0;
  #lastSkipped = 0;
  #endWait: (() => void) | undefined;

  noteArrival(queued: number): void {
    this.#arrivalMs = performance.now();
    if (queued >= FULL_GROUP) this.#endWait?.();
  }

  /** Resolves when the next commit should start. */
  async wait(queued: number): Promise<void> {
    const waitMs = this.#commitMs + COMMIT_GAP_MS - performance.now();
    if (waitMs < 1 || queued >= FULL_GROUP || this.#waitsToSkip-- > 0) {
      await nextTurn();
    } else {
      await Promise.race([sleep(waitMs), new Promise<void>((resolve) => (this.#endWait = resolve))]);
      // A sender that posts only after its last reply gains nothing from the wait, so waits that gather nobody grow rare.
      const wasInVain = performance.now() - this.#arrivalMs > COMMIT_GAP_MS / 2;
      this.#lastSkipped = wasInVain ? Math.min(MAX_SKIPPED_WAITS, 2 * this.#lastSkipped + 8) : 0;
      this.#waitsToSkip = this.#lastSkipped;
    }
    this.#commitMs = performance.now();
  }
}
