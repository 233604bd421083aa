import {useLayoutEffect, useMemo, useState} from 'preact/hooks';
import {ListClient, type ListClientOptions, type ListResult} from '../../sdk/list/index.ts';
import {Catalog} from './catalog.ts';
import {repeatWhileVisible} from './repeat-while-visible.ts';
import type {Order} from './view.ts';

/** Short enough that the narrowest change file always reaches back to the last poll. */
const POLL_MS = 3000;
const HOLD_MS = 700;
/** A publisher renews the narrowest change file every five seconds, so a healthy list is never this old. */
const LIVE_SECONDS = 15;
/** A healthy `list.json` can be 30 seconds old, and only an older list is worth asking other masters for. */
const FAILOVER_SECONDS = 40;
/** A reply that comes within this time needs no notice that the page is waiting for it. */
const PATIENCE_MS = 1000;

type Problem = 'stale' | 'unreachable';

export interface ListState {
  /** Missing until a master, or the browser's storage, has given a list. */
  list?: ListResult;
  /** The age of the list at this moment, also while no reply comes. */
  ageSeconds: number;
  condition: 'loading' | 'waiting' | 'live' | Problem;
}

/** Polls the masters for as long as someone listens. */
export class LiveList {
  readonly client: ListClient;
  state: ListState = {condition: 'loading', ageSeconds: 0};
  readonly #listeners = new Set<(state: ListState) => void>();
  #stops: (() => void)[] = [];
  #list: ListResult | undefined;
  #problem: Problem | undefined;
  // These two are by the calendar's clock, which unlike `performance.now` runs on while a device sleeps.
  #receivedAtMs = 0;
  #askedAtMs = 0;
  #heldUntilMs = 0;

  constructor(options: ListClientOptions) {
    this.client = new ListClient({...options, staleAfterSeconds: FAILOVER_SECONDS});
  }

  subscribe(listener: (state: ListState) => void): () => void {
    if (this.#listeners.size === 0) {
      this.#stops = [
        repeatWhileVisible(POLL_MS, () => this.#poll()),
        repeatWhileVisible(PATIENCE_MS, () => this.#notify()),
      ];
    }
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) for (const stop of this.#stops) stop();
    };
  }

  /** Holds the next update of a live list back for a moment, so that no row slips away under a moving pointer. */
  readonly hold = (): void => {
    this.#heldUntilMs = performance.now() + HOLD_MS;
  };

  async #poll(): Promise<void> {
    this.#askedAtMs = Date.now();
    if (!this.#list) this.#show(await this.client.saved());
    let list = await this.#refresh();
    if (problemOf(list) === 'stale' && this.#problem !== 'stale') {
      // This may be a whole list, which is rewritten less often than the change file that comes next.
      this.#askedAtMs = Date.now();
      this.#show(list);
      list = await this.#refresh();
    }
    this.#problem = problemOf(list);
    this.#show(list);
  }

  async #refresh(): Promise<ListResult | undefined> {
    const list = await this.client.refresh().catch(() => undefined);
    const latestMs = performance.now() + POLL_MS;
    // While the list is old, holding a reply back would make the page blame the master for the wait.
    while (this.state.condition === 'live' && performance.now() < Math.min(latestMs, this.#heldUntilMs))
      await new Promise((resume) => setTimeout(resume, HOLD_MS / 4));
    return list;
  }

  #show(list: ListResult | undefined): void {
    this.#list = list;
    this.#receivedAtMs = Date.now();
    this.#notify();
  }

  #notify(): void {
    const list = this.#list;
    const ageSeconds = (list?.ageSeconds ?? 0) + Math.max(0, Date.now() - this.#receivedAtMs) / 1000;
    const isLive = list?.source === 'master' && ageSeconds <= LIVE_SECONDS;
    const isLate = Date.now() - this.#askedAtMs >= PATIENCE_MS;
    const condition = this.#problem ?? (isLive ? 'live' : isLate ? 'waiting' : 'loading');
    // Nothing shows the age of a live list, so its passing needs no redraw.
    if (isLive && list === this.state.list && condition === this.state.condition) return;
    this.state = {list, ageSeconds, condition};
    for (const listener of this.#listeners) listener(this.state);
  }
}

function problemOf(list: ListResult | undefined): Problem | undefined {
  if (list?.source !== 'master') return 'unreachable';
  return list.ageSeconds > LIVE_SECONDS ? 'stale' : undefined;
}

/** Whether the page has yet to hear how its masters are. */
export function isConnecting({condition}: ListState): boolean {
  return condition === 'loading' || condition === 'waiting';
}

/** Whether the list is known to be too old to describe the present. */
export function isOutdated({condition, ageSeconds}: ListState): boolean {
  return condition === 'loading' ? ageSeconds > FAILOVER_SECONDS : condition !== 'live';
}

export function useLiveList(live: LiveList, order: Order): [ListState, Catalog] {
  const [, setState] = useState(live.state);
  useLayoutEffect(() => live.subscribe(setState), [live]);
  const [catalog] = useState(() => new Catalog());
  const servers = live.state.list?.servers;
  useMemo(() => catalog.update(servers ?? [], order), [servers, order.by, order.reverse]);
  return [live.state, catalog];
}
