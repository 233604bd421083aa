/** Remembers each key for a while, in bounded memory: beyond `maxKeys`, the oldest are forgotten early. */
export class ExpiringSet {
  readonly #keepMs: number;
  readonly #maxKeys: number;
  readonly #addedMs = new Map<string, number>();

  constructor(keepMs: number, maxKeys = 65_536) {
    this.#keepMs = keepMs;
    this.#maxKeys = maxKeys;
  }

  add(key: string): void {
    this.#addedMs.delete(key);
    this.#addedMs.set(key, performance.now());
    for (const oldest of this.#addedMs.keys()) {
      if (this.#addedMs.size <= this.#maxKeys && this.has(oldest)) return;
      this.#addedMs.delete(oldest);
    }
  }

  has(key: string): boolean {
    return performance.now() - (this.#addedMs.get(key) ?? -Infinity) < this.#keepMs;
  }
}
