import {malformed} from './bytes.ts';

/** One piece of a reply that took several datagrams. */
export interface Part {
  /** The same in all parts of one reply. */
  replyId: number;
  index: number;
  count: number;
  data: Buffer;
}

/** What holding a datagram costs beyond its bytes, so that tiny ones cannot pile up either. */
export const PART_OVERHEAD_BYTES = 128;

/** Joins parts that arrive in any order, twice, or mixed with those of other replies. */
export class Reassembly {
  readonly #replies = new Map<string, Map<number, Buffer>>();
  readonly #maxBytes: number;
  #heldBytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Gives the whole reply once its last part is there. */
  add({replyId, index, count, data}: Part): Buffer | undefined {
    if (index >= count) throw malformed(`it has a part numbered ${index} among ${count}`);
    if (count === 1) return data;
    const key = `${replyId}/${count}`;
    const parts = this.#replies.get(key) ?? new Map<number, Buffer>();
    if (parts.has(index)) return undefined;
    this.#heldBytes += data.length + PART_OVERHEAD_BYTES;
    if (this.#heldBytes > this.#maxBytes) throw tooLarge(this.#maxBytes);
    this.#replies.set(key, parts.set(index, data));
    if (parts.size < count) return undefined;
    this.#replies.delete(key);
    return Buffer.concat([...parts].sort(([a], [b]) => a - b).map(([, bytes]) => bytes));
  }
}

export function tooLarge(maxBytes: number): Error {
  return malformed(`it is larger than ${maxBytes} bytes`);
}
