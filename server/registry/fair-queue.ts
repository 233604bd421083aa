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
  /** These are in the order of their next turns. */
  readonly #flows: Flow<Item>[] = [];
  #flowByKey = new Map<string, Flow<Item>>();

  get items(): Item[] {
    return this.#flows.flatMap(({items}) => items);
  }

  /** Gives whether there was room. */
  push(item: Item): boolean {
    const flow = this.#flowByKey.get(item.key) ?? this.#flowNamed(item.flow);
    const shares = this.#flows.length;
    if (flow.items.length >= MAX_QUEUE.items / shares || flow.characters > MAX_QUEUE.characters / shares)
      return false;
    flow.items.push(item);
    flow.characters += item.characters;
    this.#flowByKey.set(item.key, flow);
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
    this.#flowByKey = new Map(this.#flows.flatMap((flow) => flow.items.map(({key}) => [key, flow] as const)));
    return batch;
  }

  #flowNamed(name: string): Flow<Item> {
    const flow = this.#flows.find((one) => one.name === name) ?? {name, items: [], characters: 0};
    if (flow.items.length === 0) this.#flows.push(flow);
    return flow;
  }

  /** Takes the oldest item of the first flow, and sends that flow to the back. */
  #shift(): Item | undefined {
    const flow = this.#flows.shift();
    const item = flow?.items.shift();
    if (!flow || !item) return undefined;
    flow.characters -= item.characters;
    if (flow.items.length > 0) this.#flows.push(flow);
    this.length--;
    return item;
  }
}
