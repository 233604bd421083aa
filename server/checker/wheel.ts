const MAX_TICK_MS = 200;
const MIN_SLOTS = 10;

/** A timing wheel: each item is due once in every interval, and the items are spread evenly over it. */
export class Wheel<Item> {
  readonly tickMs: number;
  readonly #slotCount: number;
  readonly #slots = new Map<number, Set<Item>>();
  readonly #slotOf = new Map<Item, Set<Item>>();
  #added = 0;
  #tick: number | undefined;

  constructor(intervalMs: number) {
    this.#slotCount = Math.max(MIN_SLOTS, Math.ceil(intervalMs / MAX_TICK_MS));
    this.tickMs = intervalMs / this.#slotCount;
  }

  add(item: Item): void {
    // Steps of the golden ratio spread any number of items evenly.
    const index = Math.floor(((++this.#added * 0.618_033_988_75) % 1) * this.#slotCount);
    const slot = this.#slots.get(index) ?? new Set();
    this.#slots.set(index, slot.add(item));
    this.#slotOf.set(item, slot);
  }

  delete(item: Item): void {
    this.#slotOf.get(item)?.delete(item);
    this.#slotOf.delete(item);
  }

  /** The items whose turn has come since the last call, each at most once. */
  due(nowMs: number): Item[] {
    const now = Math.floor(nowMs / this.tickMs);
    const items: Item[] = [];
    for (let tick = Math.max(this.#tick ?? now, now - this.#slotCount) + 1; tick <= now; tick++) {
      for (const item of this.#slots.get(tick % this.#slotCount) ?? []) items.push(item);
    }
    this.#tick = now;
    return items;
  }
}
