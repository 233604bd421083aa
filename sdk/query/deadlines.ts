import type {Pacer} from './pacer.ts';

/** Timeouts that fall this close together share one sweep. */
const SWEEP_GAP_MS = 15;

interface Expiring {
  readonly deadlineMs: number;
  expire(): void;
}

/** One timer for every query in flight. It keeps the process alive only while there is one. */
export class Deadlines {
  readonly #watched = new Set<Expiring>();
  readonly #pacer: Pacer;
  #timer: NodeJS.Timeout | undefined;
  #sweepAtMs = Infinity;

  constructor(pacer: Pacer) {
    this.#pacer = pacer;
  }

  watch(item: Expiring): void {
    this.#watched.add(item);
    if (item.deadlineMs < this.#sweepAtMs) this.#sweepAt(item.deadlineMs);
    else this.#timer?.ref();
  }

  forget(item: Expiring): void {
    this.#watched.delete(item);
    if (this.#watched.size === 0) this.#timer?.unref();
  }

  #sweepAt(timeMs: number): void {
    clearTimeout(this.#timer);
    this.#sweepAtMs = timeMs;
    const delayMs = Math.max(SWEEP_GAP_MS, Math.ceil(timeMs - performance.now()));
    this.#timer = setTimeout(() => {
      // After a stall of ours, replies that came in time are still waiting in the socket.
      const nowMs = performance.now();
      this.#pacer.whenCaughtUp(() => this.#sweep(nowMs));
    }, delayMs);
  }

  #sweep(nowMs: number): void {
    let earliestMs = Infinity;
    for (const item of this.#watched) {
      if (item.deadlineMs <= nowMs) item.expire();
      else earliestMs = Math.min(earliestMs, item.deadlineMs);
    }
    this.#sweepAtMs = Infinity;
    if (earliestMs < Infinity) this.#sweepAt(earliestMs);
  }
}
