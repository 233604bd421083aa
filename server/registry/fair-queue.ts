/** A batch must stay well below MySQL's smallest usual `max_allowed_packet`, however its text is escaped. */
const MAX_BATCH = {items: 1000, characters: 2 ** 20};
const MAX_QUEUE = {items: 10_000, characters: 16 * 2 ** 20};

export interface Queued {
  characters: number;
  /** Flows take turns, so a long one delays only itself. */
  flow: string;
  /** Items with the same key keep their order, even if they ask for different flows. */
  key: string;
}

interface Flow<Item> {
  name: string;
  items: Item[];
  characters: number;
}

/** A bounded queue whose flows share its room and each batch equally. */
export class FairQueue<Item extends Queued> {
  length = 0;
  readonly #flows = new Map<string, Flow<Item>>();
  readonly #newestByKey = new Map<string, {item: Item; flow: Flow<Item>}>();

  /** Gives whether there was room. */
  push(item: Item): boolean {
    const flow = this.#newestByKey.get(item.key)?.flow ??
      this.#flows.get(item.flow) ?? {name: item.flow, items: [], characters: 0};
    const {size} = this.#flows.set(flow.name, flow);
    if (flow.items.length >= MAX_QUEUE.items / size || flow.characters > MAX_QUEUE.characters / size)
      return false;
    flow.items.push(item);
    flow.characters += item.characters;
    this.#newestByKey.set(item.key, {item, flow});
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

  /** Takes the oldest item of the first flow, and sends that flow to the back. */
  #shift(): Item | undefined {
    const [flow] = this.#flows.values();
    const item = flow?.items.shift();
    if (!flow || !item) return undefined;
    flow.characters -= item.characters;
    this.#flows.delete(flow.name);
    if (flow.items.length > 0) this.#flows.set(flow.name, flow);
    if (this.#newestByKey.get(item.key)?.item === item) this.#newestByKey.delete(item.key);
    this.length--;
    return item;
  }
}
