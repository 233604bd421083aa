/**
 * A map in bounded memory, which forgets the keys that were set longest ago. Keys are kept in two maps: when the
 * newer one is full, it replaces the older one. A flood of new keys therefore cannot lock others out, and a key that
 * keeps being set is always in one of the maps.
 */
export class RecentMap<Value> {
  readonly #generationSize: number;
  #newer = new Map<string, Value>();
  #older = new Map<string, Value>();

  constructor(maxKeys: number) {
    this.#generationSize = maxKeys / 2;
  }

  get size(): number {
    return this.#newer.size + this.#older.size;
  }

  get(key: string): Value | undefined {
    return this.#newer.get(key) ?? this.#older.get(key);
  }

  set(key: string, value: Value): void {
    this.#newer.set(key, value);
    if (this.#newer.size < this.#generationSize) return;
    this.#older = this.#newer;
    this.#newer = new Map();
  }
}
