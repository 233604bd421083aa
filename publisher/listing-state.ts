import type {DetailsFiles} from './details-files.ts';
import type {ByGame, Entry, EntryChange, Feed, FeedHead, FeedSink, Shown} from './feed.ts';
import {ListFiles} from './list-files.ts';
import {SlicedList} from './sliced-list.ts';

/** The games that have lists of their own. */
export interface PublishedGames {
  all: readonly {name: string}[];
  /** The game that an entry with this `Game` belongs to. */
  of(value: string | undefined): {name: string} | undefined;
}

/** What a publisher knows, kept up to date from the feed. */
export class ListingState implements FeedSink {
  list = new SlicedList();
  readonly details: DetailsFiles;
  /** The root's come first. This is empty from a restart of the feed until that read is complete. */
  readonly files: ByGame<ListFiles> = new Map();
  readonly #games: PublishedGames | undefined;

  constructor(details: DetailsFiles, games: PublishedGames | undefined) {
    this.details = details;
    this.#games = games;
  }

  async follow(feed: Feed): Promise<{head: FeedHead; restarted: boolean}> {
    const head = await feed.read(this);
    const restarted = this.files.size === 0;
    if (restarted) {
      this.details.keepOnly(this.list);
      for (const game of [undefined, ...(this.#games?.all ?? [])])
        this.files.set(game?.name, new ListFiles(this.list, game?.name, head.revision));
    }
    for (const files of this.files.values()) files.advance(head.revision);
    return {head, restarted};
  }

  restart(): void {
    this.list = new SlicedList();
    this.files.clear();
  }

  take(changes: EntryChange[]): void {
    for (const {id, shown, skippedFields, leftGames} of changes) {
      const before = this.list.gameOf(id);
      const game = shown && this.#games?.of(shown.entry.Game)?.name;
      const moved = before === game ? leftGames : [before, game, ...leftGames];
      for (const name of moved) if (name !== undefined) this.files.get(name)?.log.noteWhole(id);
      if (shown) this.#put(shown, game, skippedFields);
      else this.#remove(id);
    }
  }

  #put(shown: Shown, game: string | undefined, skippedFields: EntryChange['skippedFields']): void {
    const {id, entry, endpoint, postedMs} = shown;
    this.details.note(shown);
    const text = this.list.textOf(id);
    const before = text === undefined ? undefined : (JSON.parse(text) as Entry);
    for (const name of new Set([undefined, game])) {
      const log = this.files.get(name)?.log;
      if (before === undefined || skippedFields === 'any') log?.noteWhole(id);
      else log?.noteDifference(before, entry, skippedFields);
    }
    const players = entry.SQPStatus === 'online' ? (entry.Players ?? 0) : undefined;
    this.list.set(id, JSON.stringify(entry), {game, endpoint, seenMs: postedMs, players});
  }

  #remove(id: string): void {
    this.list.delete(id);
    this.files.get(undefined)?.log.noteWhole(id);
    this.details.remove(id);
  }
}
