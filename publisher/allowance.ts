export interface Cost {
  cpuMs: number;
  diskBytes: number;
}

/** A little under a quarter of a core, and 5 MB a second to a disk, which writes out every version. */
const FULL_RATE: Cost = {cpuMs: 0.24, diskBytes: 5000};

/** Spaces work out so that, over time, it costs no more than a share of what a publisher may use. */
export class Allowance {
  /** Work may start again at this time. After a rest, that is at once. */
  freeAtMs = 0;
  readonly #share: number;

  constructor(share: number) {
    this.#share = share;
  }

  spend({cpuMs, diskBytes}: Cost, startedMs: number): void {
    const earnedInMs = Math.max(cpuMs / FULL_RATE.cpuMs, diskBytes / FULL_RATE.diskBytes) / this.#share;
    this.freeAtMs = Math.max(this.freeAtMs, startedMs) + earnedInMs;
  }
}
