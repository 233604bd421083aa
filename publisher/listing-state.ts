import {ChangeFiles} from './change-files.ts';
import type {DetailsFiles} from './details-files.ts';
import type {Entry, EntryChange, Feed, FeedHead, FeedSink, Shown} from './feed.ts';
import {SlicedList} from './sliced-list.ts';

/** What a publisher knows, kept up to date from the feed. */
export class ListingState implements FeedSink {
  list = new SlicedList();
  readonly details: DetailsFiles;
  /** This is undefined from a restart of the feed until that read is complete. */
  #changeFiles: ChangeFiles | undefined;

  constructor(details: DetailsFiles) {
    this.details = details;
  }

  async follow(feed: Feed): Promise<{head: FeedHead; changeFiles: ChangeFiles; restarted: boolean}> {
    const head = await feed.read(this);
    const restarted = this.#changeFiles === undefined;
    if (restarted) this.details.keepOnly(this.list);
    this.#changeFiles ??= new ChangeFiles(this.list, head.revision, performance.now());
    this.#changeFiles.advance(head.revision, performance.now());
    return {head, changeFiles: this.#changeFiles, restarted};
  }

  restart(): void {
    this.list = new SlicedList();
    this.#changeFiles = undefined;
  }

  take(changes: EntryChange[]): void {
    for (const {id, shown, skippedFields} of changes) {
      if (shown) this.#put(shown, skippedFields);
      else this.#remove(id);
    }
  }

  #put(shown: Shown, skippedFields: EntryChange['skippedFields']): void {
    const {id, entry, endpoint, postedMs} = shown;
    this.details.note(shown);
    const log = this.#changeFiles?.log;
    const before = log && this.list.textOf(id);
    if (before === undefined || skippedFields === 'any') log?.noteWhole(id);
    else log?.noteDifference(JSON.parse(before) as Entry, entry, skippedFields);
    const players = entry.SQPStatus === 'online' ? (entry.Players ?? 0) : undefined;
    this.list.set(id, JSON.stringify(entry), {endpoint, seenMs: postedMs, players});
  }

  #remove(id: string): void {
    this.list.delete(id);
    this.#changeFiles?.log.noteWhole(id);
    this.details.remove(id);
  }
}
