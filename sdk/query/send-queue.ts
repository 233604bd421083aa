/** libuv reads at most this many datagrams from a socket in one turn of the event loop. */
export const READS_PER_TURN = 32;
const STARTS_PER_TURN = 24;
/** Requests go out after this many turns even if reading is still behind, so a flood cannot stop them. */
const MAX_TURNS_BEHIND = 256;

/** Holds new requests back while replies wait to be read, since the kernel drops those that do not fit. */
export class SendQueue {
  readonly #waiting: (() => void)[] = [];
  #afterReadingActions: (() => void)[] = [];
  #starts = 0;
  #reads = 0;
  #turnsBehind = 0;
  #isScheduled = false;

  countRead(): void {
    this.#reads++;
  }

  /** Runs `send` now, or in a later turn of the event loop if too many have started in this one. */
  add(send: () => void): void {
    if (this.#starts < STARTS_PER_TURN && this.#waiting.length === 0) {
      this.#starts++;
      send();
    } else {
      this.#waiting.push(send);
      this.#schedule();
    }
  }

  /** Runs `action` once the replies that have already arrived are read. */
  afterReading(action: () => void): void {
    this.#afterReadingActions.push(action);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    this.#reads = 0;
    setImmediate(() => this.#turn());
  }

  #turn(): void {
    this.#isScheduled = false;
    if (this.#reads >= READS_PER_TURN && ++this.#turnsBehind < MAX_TURNS_BEHIND) return this.#schedule();
    this.#turnsBehind = 0;
    for (const action of this.#afterReadingActions.splice(0)) action();

    const batch = this.#waiting.splice(0, STARTS_PER_TURN);
    this.#starts = batch.length;
    for (const send of batch) send();
    if (this.#waiting.length > 0) this.#schedule();
  }
}
