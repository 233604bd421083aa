import {isDeepStrictEqual} from 'node:util';
import type {HeartbeatBody} from '../../protocol/fields.ts';
import {type Delivery, type PostOutcome, postThrough} from './post.ts';

type Heartbeat = Partial<HeartbeatBody>;

/**
 * A server's entry on one master, over one route. It remembers what the entry was posted under, because a game may
 * change its Port or Room, and a master would keep the old entry beside the new one.
 */
export class Listing {
  readonly #deliver: Delivery;
  /** The heartbeat that removes the entry which was posted last. */
  #shutdown: Heartbeat | undefined;

  constructor(deliver: Delivery) {
    this.#deliver = deliver;
  }

  async post(heartbeat: Heartbeat, timeoutMs: number, giveUp?: AbortSignal): Promise<PostOutcome> {
    const {Event, Port, Room, Secret} = heartbeat;
    const shutdown: Heartbeat = {Event: 'shutdown', Port, Room, Secret};
    if (Event === 'shutdown') return postThrough(this.#deliver, this.#shutdown ?? shutdown, timeoutMs);
    if (this.#shutdown && !isDeepStrictEqual(this.#shutdown, shutdown))
      await postThrough(this.#deliver, this.#shutdown, timeoutMs, giveUp);
    this.#shutdown = shutdown;
    return postThrough(this.#deliver, heartbeat, timeoutMs, giveUp);
  }
}
