import {setImmediate as nextTurn} from 'node:timers/promises';
import {MusterError} from '../../common/errors.ts';
import {FairQueue, type Queued} from './fair-queue.ts';

interface Waiter<Item, Result> extends Queued {
  item: Item;
  result: PromiseWithResolvers<Result>;
}

/** Items that arrive together, or during a commit, share the next commit. */
export class GroupCommit<Item, Result> {
  readonly #commit: (items: Item[]) => Promise<Result[]>;
  readonly #queue = new FairQueue<Waiter<Item, Result>>();
  #draining: Promise<void> | undefined;
  #committing: Waiter<Item, Result>[] = [];
  #isFailing = false;

  constructor(commit: (items: Item[]) => Promise<Result[]>) {
    this.#commit = commit;
  }

  /** Resolves after the commit. Rejects at once when the queue is full, or while a failing database is retried. */
  submit(item: Item, characters: number, flow = '', key = ''): Promise<Result> {
    const result = Promise.withResolvers<Result>();
    const isRetrying = this.#isFailing && this.#draining;
    if (isRetrying || !this.#queue.push({item, characters, flow, key, result}))
      result.reject(new MusterError('backlog', 'the database is not keeping up'));
    else this.#draining ??= this.#drain();
    return result.promise;
  }

  /** Resolves when everything submitted so far has been committed or refused. */
  async settled(): Promise<void> {
    await Promise.allSettled([...this.#committing, ...this.#queue.items].map(({result}) => result.promise));
  }

  async #drain(): Promise<void> {
    await nextTurn();
    while (this.#queue.length > 0) {
      const batch = (this.#committing = this.#queue.takeBatch());
      try {
        await this.#commitOrSplit(batch);
        this.#isFailing = false;
      } catch (error) {
        this.#isFailing = true;
        while (this.#queue.length > 0) batch.push(...this.#queue.takeBatch());
        for (const {result} of batch) result.reject(error);
      }
    }
    this.#committing = [];
    this.#draining = undefined;
  }

  /** Throws if the database is out of reach. Any other failure is narrowed down to the items that cause it. */
  async #commitOrSplit(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.#commit(batch.map(({item}) => item));
      results.forEach((result, index) => batch[index]?.result.resolve(result));
    } catch (error) {
      if (error instanceof MusterError && error.code !== 'database_rejected') throw error;
      if (batch.length === 1) return batch[0]?.result.reject(error);
      await this.#commitOrSplit(batch.slice(0, batch.length >> 1));
      await this.#commitOrSplit(batch.slice(batch.length >> 1));
    }
  }
}
