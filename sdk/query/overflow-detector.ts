import {READS_PER_TURN} from './send-queue.ts';

/** What the kernel charges a datagram beyond its bytes. It depends on the network card; this errs high. */
const DATAGRAM_OVERHEAD_BYTES = 2304;

/**
 * Tells when a socket may have dropped datagrams, which Node does not report. If we read a whole buffer's
 * worth without once emptying the socket, the buffer may have been full.
 */
export class OverflowDetector {
  capacityBytes = Infinity;
  /** The last time that the buffer seemed full. */
  fullAtMs = -Infinity;
  #bytesSincePause = 0;
  #reads = 0;
  #isWatching = false;

  countRead(bytes: number): void {
    this.#bytesSincePause += bytes + DATAGRAM_OVERHEAD_BYTES;
    if (this.#bytesSincePause >= this.capacityBytes) this.fullAtMs = performance.now();
    // Looking for the pause only after a turn's worth of reads keeps a quiet socket cheap.
    if (++this.#reads === READS_PER_TURN && !this.#isWatching) this.#watch();
  }

  #watch(): void {
    this.#isWatching = true;
    setImmediate(() => {
      const isBehind = this.#reads >= READS_PER_TURN;
      this.#reads = 0;
      if (isBehind) return this.#watch();
      this.#isWatching = false;
      this.#bytesSincePause = 0;
    });
  }
}
