export interface Cost {
  cpuMs: number;
  diskBytes: number;
}

/** A little under a quarter of a core, and 5 MB a second to a disk, which writes out every version. */
const FULL_RATE: Cost = {cpuMs: 0.24, diskBytes: 5000};

/** A debt is paid off over about this many turns, so that one garbage collection holds nothing up. */
const INSTALMENTS = 5;

/** Spaces work out so that, over time, it costs no more than a share of what a publisher may use. */
export class Allowance {
  /** Work may start again at this time. After a rest, that is at once. */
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
