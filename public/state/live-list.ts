import {useLayoutEffect, useMemo, useState} from 'preact/hooks';
import type {ListClient, ListResult} from '../../sdk/list/index.ts';
import {Catalog} from './catalog.ts';
import {repeatWhileVisible} from './repeat-while-visible.ts';
import type {Order} from './view.ts';

/** Short enough that the narrowest change file always reaches back to the last poll. */
const POLL_MS = 3000;
const HOLD_MS = 700;

export interface ListState {
  /** Missing until a master, or the browser's storage, has given a list. */
  list?: ListResult;
  condition: 'loading' | 'live' | 'stale' | 'unreachable';
}

/** Polls a list client for as long as someone listens. */
export class LiveList {
  readonly client: ListClient;
  state: ListState = {condition: 'loading'};
  readonly #listeners = new Set<(state: ListState) => void>();
  #stop: (() => void) | undefined;
  #heldUntilMs = 0;

  constructor(client: ListClient) {
    this.client = client;
  }

  subscribe(listener: (state: ListState) => void): () => void {
    if (this.#listeners.size === 0) this.#stop = repeatWhileVisible(POLL_MS, () => this.#poll());
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.#stop?.();
    };
  }

  /** Holds the next update back for a moment, so that no row slips away under a moving pointer. */
  readonly hold = (): void => {
    this.#heldUntilMs = performance.now() + HOLD_MS;
  };

  async #poll(): Promise<void> {
    if (this.state.condition === 'loading')
      this.#show({condition: 'loading', list: await this.client.saved()});
    const list = await this.client.refresh().catch(() => undefined);
    const latestMs = performance.now() + POLL_MS;
    while (performance.now() < Math.min(latestMs, this.#heldUntilMs))
      await new Promise((resume) => setTimeout(resume, HOLD_MS / 4));
    this.#show({list, condition: list?.source !== 'master' ? 'unreachable' : list.stale ? 'stale' : 'live'});
  }

  #show(state: ListState): void {
    this.state = state;
    for (const listener of this.#listeners) listener(state);
  }
}

export function useLiveList(live: LiveList, order: Order): ListState & {catalog: Catalog} {
  const [, setState] = useState(live.state);
  useLayoutEffect(() => live.subscribe(setState), [live]);
  const [catalog] = useState(() => new Catalog());
  const servers = live.state.list?.servers;
  useMemo(() => catalog.update(servers ?? [], order), [servers, order.by, order.reverse]);
  return {...live.state, catalog};
}
