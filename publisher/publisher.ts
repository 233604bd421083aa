import {codeOf} from '../common/errors.ts';
import {WINDOW_SECONDS} from '../protocol/changes.ts';
import {gameFolder} from '../protocol/games.ts';
import {changeFile, HISTORY_FILE} from '../protocol/published.ts';
import {DetailsFiles} from './details-files.ts';
import type {Directory} from './directory.ts';
import type {Feed, FeedHead} from './feed.ts';
import {prepareGameFolders} from './game-folders.ts';
import {recordHistories} from './history.ts';
import {ListingState, type PublishedGames} from './listing-state.ts';

/** A post's time is taken before its commit, so the times of posts are read again from this much earlier. */
const COMMIT_MARGIN_MS = 10_000;
/** Details leave this much free, besides the space in which the list and its gzip are replaced. */
const SPARE_BYTES = 2 ** 20;
/** The most details that one read of the feed waits for, so that a flood of them cannot delay the list. */
const DETAILS_BYTES_PER_READ = 4 * 2 ** 20;

type Position = Pick<FeedHead, 'epoch' | 'revision'>;

interface PublisherOptions {
  feed: Feed;
  directory: Directory;
  /** Files that never change, by name: the web page and its settings. */
  fixedFiles: Map<string, string | Buffer>;
  games?: PublishedGames;
}

/** Turns the feed into files. `Pacer` decides when each method runs. A method that fails can be run again. */
export class Publisher {
  /** When the oldest change that `list.json` lacks was read; undefined while it lacks none. */
  listBehindSinceMs: number | undefined;
  readonly #options: PublisherOptions;
  #state: ListingState | undefined;
  #head: FeedHead | undefined;
  #postsReadUntilMs = 0;

  constructor(options: PublisherOptions) {
    this.#options = options;
  }

  /** Whether some details have no file, because the directory is nearly full. */
  get isShortOfSpace(): boolean {
    return this.#state?.details.isShortOfSpace ?? false;
  }

  /** Reads the feed, and writes the details and the change files. Gives whether anything had changed. */
  async follow(): Promise<boolean> {
    const {feed, directory} = this.#options;
    const state = (this.#state ??= this.#prepare());
    const previous = this.#head ?? readPublishedHead(directory);
    const {head, restarted} = await state.follow(feed);
    if (previous && wentBack(previous, head, this.#head === undefined)) {
      this.#head = {...head, isVetted: false};
      feed.abandonEpoch(head.epoch);
      return this.follow();
    }
    const hasNewMasters = head.masters.join() !== this.#head?.masters.join();
    this.#head = head;
    if (restarted) this.#postsReadUntilMs = head.nowMs;
    const changed = restarted || head.revision !== previous?.revision;
    if (changed) this.#fallBehind(hasNewMasters ? state.files.keys() : [undefined]);
    if ([...state.files.values()].some(({isListDue}) => isListDue))
      this.listBehindSinceMs ??= performance.now();
    await state.details.writeWaiting(feed, {
      reserveBytes: 2 * state.list.bytesOf() + SPARE_BYTES,
      maxBytes: restarted ? Infinity : DETAILS_BYTES_PER_READ,
    });
    if (head.isVetted)
      for (const files of state.files.values())
        state.details.makeWayFor(() => files.writeChangesIfDue(directory, head));
    return changed;
  }

  /** This must come after a `follow` that succeeded. */
  writeList(): void {
    const head = this.#head;
    if (!this.#state || !head?.isVetted) return;
    for (const files of this.#state.files.values())
      this.#state.details.makeWayFor(() => files.writeListIfDue(this.#options.directory, head));
    this.listBehindSinceMs = undefined;
  }

  /** Writes the history, and has the next `follow` and `writeList` bring `LastSeen` and `GeneratedAt` up to date. Gives whether it could. */
  async refresh(): Promise<boolean> {
    if (!this.#state || !this.#head?.isVetted) return false;
    const {feed, directory} = this.#options;
    const {list, details, files} = this.#state;
    for (const {id, endpoint, postedMs} of await feed.postedSince(
      this.#postsReadUntilMs - COMMIT_MARGIN_MS,
    )) {
      list.noteSeen(id, endpoint, postedMs);
    }
    this.#postsReadUntilMs = this.#head.nowMs;
    this.#fallBehind(files.keys());
    const totals = new Map([...files.keys()].map((game) => [game, list.totals(game)]));
    for (const [game, history] of await recordHistories(feed, totals, this.#head.nowMs))
      details.makeWayFor(() => directory.write(gameFolder(game) + HISTORY_FILE, JSON.stringify(history)));
    return true;
  }

  /** If the directory was emptied, the other files are gone too, so write them all again. */
  noteFailure(error: unknown): void {
    if (codeOf(error) === 'directory_gone') this.#state = undefined;
  }

  #prepare(): ListingState {
    const {feed, directory, fixedFiles, games} = this.#options;
    directory.prepare();
    prepareGameFolders(directory, games?.all.map(({name}) => name) ?? []);
    const details = new DetailsFiles(directory);
    for (const [name, content] of fixedFiles) details.makeWayFor(() => directory.write(name, content));
    feed.startOver();
    return new ListingState(details, games);
  }

  /** `games` are those whose files must be written even if none of their entries changed. The root is undefined. */
  #fallBehind(games: Iterable<string | undefined>): void {
    this.listBehindSinceMs ??= performance.now();
    for (const game of games) this.#state?.files.get(game)?.renew();
  }
}

/**
 * Whether the database may have been restored from a backup. A publisher that starts cannot tell a later epoch from
 * the earlier one of an old backup, so it distrusts any that it did not publish itself.
 */
function wentBack(previous: Position, head: Position, isStarting: boolean): boolean {
  if (head.epoch === previous.epoch) return head.revision < previous.revision;
  return isStarting && head.revision > 0;
}

/** Reads the revision that the last publisher reached, which shows whether the database was restored since. */
function readPublishedHead(directory: Directory): Position | undefined {
  const text = directory.read(changeFile(WINDOW_SECONDS[0])) ?? '';
  const [, epoch, revision] = /^\{"Epoch":"(\w+)","Revision":(\d+)/.exec(text) ?? [];
  return epoch === undefined ? undefined : {epoch, revision: Number(revision)};
}
