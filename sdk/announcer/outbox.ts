import {RecentMap} from '../../common/recent-map.ts';
import {MAX_BATCH_SIZE} from '../../protocol/batch.ts';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {type Delivery, requestPost} from './post.ts';
import {type Reply, replyInBatch} from './replies.ts';
import type {Route} from './routes.ts';

/** Four requests a second stay within a master's default limit of five. */
const REQUEST_GAP_MS = 250;
/** A proxy in front of the master may not know the path for batches, or may not take so large a body. */
const BATCH_NOT_TAKEN = [404, 413];

interface Waiting {
  /** Stands for the announcer that posts it. */
  sender: symbol;
  body: string;
  signal: AbortSignal;
  resolve(reply: Reply | Promise<Reply>): void;
  reject(error: unknown): void;
}

const outboxes = new RecentMap<Outbox>(1024);

/** Returns one announcer's way of posting over `route`, which it shares with the others in this process. */
export function sharedDelivery(route: Route): Delivery {
  const key = JSON.stringify(route);
  const outbox = outboxes.get(key) ?? new Outbox(route);
  outboxes.set(key, outbox);
  const sender = Symbol();
  // A heartbeat that is too large is refused anyway, and could get a whole batch refused with it.
  return (body, signal) =>
    Buffer.byteLength(body) > MAX_HEARTBEAT_BYTES
      ? requestPost(route, [body], signal)
      : outbox.send(sender, body, signal);
}

/**
 * Gathers the heartbeats of many announcers into batches, since a batch counts as one post against the master's rate
 * limit. A full batch leaves at once, and any other a short while after the request before it.
 */
class Outbox {
  readonly #route: Route;
  readonly #waiting = new Set<Waiting>();
  #timer: NodeJS.Timeout | undefined;
  #sentAtMs = -Infinity;
  /** Set if the last request held one heartbeat. */
  #lastSender: symbol | undefined;

  constructor(route: Route) {
    this.#route = route;
  }

  send(sender: symbol, body: string, signal: AbortSignal): Promise<Reply> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const heartbeat: Waiting = {sender, body, signal, resolve, reject};
      signal.addEventListener('abort', () => {
        this.#waiting.delete(heartbeat);
        heartbeat.reject(signal.reason);
      });
      this.#waiting.add(heartbeat);
      if (this.#waiting.size === MAX_BATCH_SIZE) this.#flush();
      else this.#timer ??= this.#schedule(sender);
    });
  }

  #schedule(sender: symbol): NodeJS.Timeout {
    // An announcer that has the route to itself has nobody to wait for.
    const delayMs = sender === this.#lastSender ? 0 : this.#sentAtMs + REQUEST_GAP_MS - performance.now();
    const timer = setTimeout(() => this.#flush(), Math.max(0, delayMs));
    // With many rooms some heartbeat is always waiting, which must not keep a finished game's process running.
    return delayMs > 0 ? timer.unref() : timer;
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const batch = [...this.#waiting];
    this.#waiting.clear();
    this.#sentAtMs = performance.now();
    this.#lastSender = batch.length === 1 ? batch[0]?.sender : undefined;
    if (batch.length > 1) void this.#sendTogether(batch);
    else this.#sendEachAlone(batch);
  }

  #sendEachAlone(batch: Waiting[]): void {
    for (const heartbeat of batch)
      heartbeat.resolve(requestPost(this.#route, [heartbeat.body], heartbeat.signal));
  }

  async #sendTogether(batch: Waiting[]): Promise<void> {
    const abandoned = new AbortController();
    for (const {signal} of batch)
      signal.addEventListener('abort', () => batch.every((one) => one.signal.aborted) && abandoned.abort());
    try {
      const reply = await requestPost(
        this.#route,
        batch.map(({body}) => body),
        abandoned.signal,
      );
      if (BATCH_NOT_TAKEN.includes(reply.statusCode ?? 0))
        this.#sendEachAlone(batch.filter(({signal}) => !signal.aborted));
      else batch.forEach((heartbeat, index) => heartbeat.resolve(replyInBatch(reply, index)));
    } catch (error) {
      for (const heartbeat of batch) heartbeat.reject(error);
    }
  }
}
