import {setImmediate as nextTurn} from 'node:timers/promises';
import {MusterError} from '../../common/errors.ts';

/** A batch must stay well below MySQL's smallest usual `max_allowed_packet`, however its text is escaped. */
const MAX_BATCH = {items: 1000, characters: 2 ** 20};
const MAX_QUEUE = {items: 10_000, characters: 16 * 2 ** 20};

interface Waiter<Item, Result> {
  item: Item;
  characters: number;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Items that arrive together, or during a commit, share the next commit. */
export class GroupCommit<Item, Result> {
  readonly #commit: (items: Item[]) => Promise<Result[]>;
  readonly #queue: Waiter<Item, Result>[] = [];
  #queuedCharacters = 0;
  #draining: Promise<void> | undefined;
  #newest: Promise<Result> | undefined;
  #isFailing = false;

  constructor(commit: (items: Item[]) => Promise<Result[]>) {
    this.#commit = commit;
  }

  /** Resolves after the commit. Rejects at once when the queue is full, or while a failing database is retried. */
  submit(item: Item, characters: number): Promise<Result> {
    const isFull = this.#queue.length >= MAX_QUEUE.items || this.#queuedCharacters > MAX_QUEUE.characters;
    if (isFull || (this.#isFailing && this.#draining)) {
      return Promise.reject(new MusterError('backlog', 'the database is not keeping up'));
    }
    this.#newest = new Promise((resolve, reject) => {
      this.#queue.push({item, characters, resolve, reject});
      this.#queuedCharacters += characters;
      this.#draining ??= this.#drain();
    });
    return this.#newest;
  }

  /** Resolves when everything submitted so far has been committed or refused. */
  async settled(): Promise<void> {
    await this.#newest?.catch(() => {});
  }

  async #drain(): Promise<void> {
    await nextTurn();
    while (this.#queue.length > 0) {
      const batch = this.#takeBatch();
      try {
        await this.#commitOrSplit(batch);
        this.#isFailing = false;
      } catch (error) {
        this.#isFailing = true;
        this.#queuedCharacters = 0;
        for (const {reject} of [...batch, ...this.#queue.splice(0)]) reject(error);
      }
    }
    this.#draining = undefined;
  }

  /** Throws if the database is out of reach. Any other failure is narrowed down to the items that cause it. */
  async #commitOrSplit(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.#commit(batch.map(({item}) => item));
      results.forEach((result, index) => batch[index]?.resolve(result));
    } catch (error) {
      if (error instanceof MusterError && error.code !== 'database_rejected') throw error;
      if (batch.length === 1) return batch[0]?.reject(error);
      await this.#commitOrSplit(batch.slice(0, batch.length >> 1));
      await this.#commitOrSplit(batch.slice(batch.length >> 1));
    }
  }

  #takeBatch(): Waiter<Item, Result>[] {
    let count = 0;
    let characters = 0;
    for (const waiter of this.#queue) {
      characters += waiter.characters;
      if (++count === MAX_BATCH.items || characters > MAX_BATCH.characters) break;
    }
    this.#queuedCharacters -= characters;
    return this.#queue.splice(0, count);
  }
}
