/** libuv reads at most this many datagrams from a socket in one turn of the event loop. */
export const READS_PER_TURN = 32;
const STARTS_PER_TURN = 24;
/** Someone who floods our socket may slow us down, but not stop us. */
const MAX_TURNS_BEHIND = 256;

/** Holds new requests back while replies wait to be read, since the kernel drops those that do not fit. */
export class SendQueue {
  #waiting: (() => void)[] = [];
  #nextWaiting = 0;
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

    const batch = this.#waiting.slice(this.#nextWaiting, this.#nextWaiting + STARTS_PER_TURN);
    this.#nextWaiting += batch.length;
    this.#starts = batch.length;
    if (this.#nextWaiting * 2 >= this.#waiting.length) {
      this.#waiting = this.#waiting.slice(this.#nextWaiting);
      this.#nextWaiting = 0;
    }
    for (const send of batch) send();
    if (this.#waiting.length > 0) this.#schedule();
  }
}
