import {isDeepStrictEqual} from 'node:util';
import type {HeartbeatBody} from '../../protocol/fields.ts';
import type {PostOutcome} from './post.ts';

type Heartbeat = Partial<HeartbeatBody>;
type Send = (heartbeat: Heartbeat, timeoutMs: number, giveUp?: AbortSignal) => Promise<PostOutcome>;

/**
 * A server's entry on one master, over one route. It remembers what the entry was posted under, because a game may
 * change its Port, and a master would keep the old entry beside the new one.
 */
export class Listing {
  readonly #send: Send;
  /** The heartbeat that removes the entry which was posted last. */
  #shutdown: Heartbeat | undefined;

  constructor(send: Send) {
    this.#send = send;
  }

  async post(heartbeat: Heartbeat, timeoutMs: number, giveUp?: AbortSignal): Promise<PostOutcome> {
    const {Event, Port, Secret} = heartbeat;
    const shutdown: Heartbeat = {Event: 'shutdown', Port, Secret};
    if (Event === 'shutdown') return this.#send(this.#shutdown ?? shutdown, timeoutMs);
    if (this.#shutdown && !isDeepStrictEqual(this.#shutdown, shutdown))
      await this.#send(this.#shutdown, timeoutMs, giveUp);
    this.#shutdown = shutdown;
    return this.#send(heartbeat, timeoutMs, giveUp);
  }
}
