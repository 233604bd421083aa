export interface Cost {
  cpuMs: number;
  diskBytes: number;
}

/** What a publisher may use in each millisecond: about a quarter of a core, and 5 MB a second of a disk. */
const FULL_RATE: Cost = {cpuMs: 0.24, diskBytes: 5000};

/** An overrun is made up for over about this many turns, so that one garbage collection delays nothing. */
const INSTALMENTS = 5;

/** Spaces work out so that, over time, it costs no more than a share of what a publisher may use. */
export class Allowance {
  /** The time at which the next piece of work may start. */
  freeAtMs = 0;
  readonly #share: number;
  #paidUpAtMs = 0;

  constructor(share: number) {
    this.#share = share;
  }

  spend({cpuMs, diskBytes}: Cost, startedMs: number): void {
    const earnedInMs = Math.max(cpuMs / FULL_RATE.cpuMs, diskBytes / FULL_RATE.diskBytes) / this.#share;
    this.#paidUpAtMs = Math.max(this.#paidUpAtMs, startedMs) + earnedInMs;
    this.freeAtMs = startedMs + (this.#paidUpAtMs - startedMs) / INSTALMENTS;
  }
}
