/** A batch must stay well below MySQL's smallest usual `max_allowed_packet`, however its text is escaped. */
const MAX_BATCH = {items: 1000, characters: 2 ** 20};
const MAX_QUEUE = {items: 10_000, characters: 16 * 2 ** 20};

export interface Queued {
  characters: number;
  /** Lanes take turns, so a long one delays only itself. */
  lane: string;
  /** Items with the same key keep their order, even if they ask for different lanes. */
  key: string;
}

interface Lane<Item> {
  name: string;
  items: Item[];
  characters: number;
}

/** A bounded queue whose lanes share its room and each batch equally. */
export class FairQueue<Item extends Queued> {
  length = 0;
  readonly #lanes = new Map<string, Lane<Item>>();
  readonly #newestByKey = new Map<string, {item: Item; lane: Lane<Item>}>();

  /** Gives whether there was room. */
  push(item: Item): boolean {
    const lane = this.#newestByKey.get(item.key)?.lane ??
      this.#lanes.get(item.lane) ?? {name: item.lane, items: [], characters: 0};
    const {size} = this.#lanes.set(lane.name, lane);
    if (lane.items.length >= MAX_QUEUE.items / size || lane.characters > MAX_QUEUE.characters / size)
      return false;
    lane.items.push(item);
    lane.characters += item.characters;
    this.#newestByKey.set(item.key, {item, lane});
    this.length++;
    return true;
  }

  takeBatch(): Item[] {
    const batch: Item[] = [];
    let characters = 0;
    while (batch.length < MAX_BATCH.items && characters <= MAX_BATCH.characters) {
      const item = this.#shift();
      if (!item) break;
      batch.push(item);
      characters += item.characters;
    }
    return batch;
  }

  /** Takes the oldest item of the first lane, and sends that lane to the back. */
  #shift(): Item | undefined {
    const [lane] = this.#lanes.values();
    const item = lane?.items.shift();
    if (!lane || !item) return undefined;
    lane.characters -= item.characters;
    this.#lanes.delete(lane.name);
    if (lane.items.length > 0) this.#lanes.set(lane.name, lane);
    if (this.#newestByKey.get(item.key)?.item === item) this.#newestByKey.delete(item.key);
    this.length--;
    return item;
  }
}
