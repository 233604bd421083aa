/** The time from one group to the next, while posts keep arriving. */
const GROUP_GAP_MS = 80;
/** A group of this size is cheap enough for each post, and waiting for more would tie up connections. */
const FULL_GROUP = 64;
const MAX_SKIPPED_WAITS = 16_384;

/**
 * Holds posts back briefly, so that they are handled in groups. A group shares one commit, which costs far more than
 * one more post in it, and runs through the code while that is still in the processor's cache. On an ordinary day
 * this saves much of the API's and the database's work. A post that comes alone does not wait.
 */
export class Gathering {
  #waiting: (() => void)[] = [];
  #timer: NodeJS.Timeout | undefined;
  #releaseMs = -Infinity;
  #arrivalMs = 0;
  #waitsToSkip = 0;
  #lastSkipped = 0;

  add(handle: () => void): void {
    this.#arrivalMs = performance.now();
    if (this.#waiting.push(handle) >= FULL_GROUP) return this.#release();
    if (this.#timer) return;
    const waitMs = this.#releaseMs + GROUP_GAP_MS - this.#arrivalMs;
    if (waitMs < 1 || this.#waitsToSkip-- > 0) this.#release();
    else this.#timer = setTimeout(() => this.#endWait(), waitMs);
  }

  /** A sender that posts only after its last reply gains nothing from a wait, so waits that gather nobody grow rare. */
  #endWait(): void {
    const wasInVain = performance.now() - this.#arrivalMs > GROUP_GAP_MS / 2;
    this.#lastSkipped = wasInVain ? Math.min(MAX_SKIPPED_WAITS, 2 * this.#lastSkipped + 8) : 0;
    this.#waitsToSkip = this.#lastSkipped;
    this.#release();
  }

  #release(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#releaseMs = performance.now();
    for (const handle of this.#waiting.splice(0)) handle();
  }
}
