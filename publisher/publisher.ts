import {codeOf} from '../common/errors.ts';
import {WINDOW_SECONDS} from '../protocol/changes.ts';
import {formatTime, type ListHeader} from '../protocol/list.ts';
import {changeFile, HISTORY_FILE, LIST_FILE} from '../protocol/published.ts';
import {DetailsFiles} from './details-files.ts';
import type {Directory} from './directory.ts';
import type {Feed, FeedHead} from './feed.ts';
import {recordHistory} from './history.ts';
import {ListingState} from './listing-state.ts';

/** A post's time is taken before its commit, so the times of posts are read again from this much earlier. */
const COMMIT_MARGIN_MS = 10_000;
/** The narrowest change file is rewritten this often even if nothing changed, to show that the master is well. */
const RENEW_MS = 5000;

interface PublisherOptions {
  feed: Feed;
  directory: Directory;
  /** Files that never change, by name: the web page and its settings. */
  fixedFiles: Map<string, string | Buffer>;
}

/** Turns the feed into files. `Pacer` decides when each method runs. A method that fails can be run again. */
export class Publisher {
  /** When the oldest change that `list.json` lacks was read; undefined while it lacks none. */
  listBehindSinceMs: number | undefined;
  readonly #options: PublisherOptions;
  #state: ListingState | undefined;
  #head: FeedHead | undefined;
  #changeFilesDueAtMs = 0;
  #postsReadUntilMs = 0;

  constructor(options: PublisherOptions) {
    this.#options = options;
  }

  /** Reads the feed, and writes the change files. Gives whether anything had changed. */
  async follow(): Promise<boolean> {
    const {feed, directory} = this.#options;
    const state = (this.#state ??= this.#prepare());
    const previous = this.#head ?? readPublishedHead(directory);
    const {head, changeFiles, restarted} = await state.follow(feed);
    if (head.epoch === previous?.epoch && head.revision < previous.revision) {
      feed.abandonEpoch(head.epoch);
      return this.follow();
    }
    this.#head = head;
    if (restarted) this.#postsReadUntilMs = head.nowMs;
    const changed = restarted || head.revision !== previous?.revision;
    if (changed) this.#fallBehind();
    if (head.isVetted && performance.now() >= this.#changeFilesDueAtMs) {
      changeFiles.write(directory, headerOf(head));
      this.#changeFilesDueAtMs = performance.now() + RENEW_MS;
    }
    return changed;
  }

  /** This must come after a `follow` that succeeded. */
  writeList(): void {
    if (!this.#state || !this.#head?.isVetted) return;
    this.#options.directory.writeParts(LIST_FILE, this.#state.list.render(headerOf(this.#head)));
    this.listBehindSinceMs = undefined;
  }

  /** Writes the history, and has the next `follow` and `writeList` bring `LastSeen` and `GeneratedAt` up to date. Gives whether it could. */
  async refresh(): Promise<boolean> {
    if (!this.#state || !this.#head?.isVetted) return false;
    const {feed, directory} = this.#options;
    const {list} = this.#state;
    for (const {id, endpoint, postedMs} of await feed.postedSince(
      this.#postsReadUntilMs - COMMIT_MARGIN_MS,
    )) {
      list.noteSeen(id, endpoint, postedMs);
    }
    this.#postsReadUntilMs = this.#head.nowMs;
    this.#fallBehind();
    directory.write(HISTORY_FILE, JSON.stringify(await recordHistory(feed, list.totals(), this.#head.nowMs)));
    return true;
  }

  /** If the directory was emptied, the other files are gone too, so write them all again. */
  noteFailure(error: unknown): void {
    if (codeOf(error) === 'directory_gone') this.#state = undefined;
  }

  #prepare(): ListingState {
    const {feed, directory, fixedFiles} = this.#options;
    directory.prepare();
    for (const [name, content] of fixedFiles) directory.write(name, content);
    feed.startOver();
    return new ListingState(new DetailsFiles(directory));
  }

  #fallBehind(): void {
    this.listBehindSinceMs ??= performance.now();
    this.#changeFilesDueAtMs = 0;
  }
}

function headerOf({epoch, revision, masters}: FeedHead): ListHeader {
  return {Epoch: epoch, Revision: revision, GeneratedAt: formatTime(Date.now()), Masters: masters};
}

/** Reads the revision that the last publisher reached, which shows whether the database was restored since. */
function readPublishedHead(directory: Directory): Pick<FeedHead, 'epoch' | 'revision'> | undefined {
  const text = directory.read(changeFile(WINDOW_SECONDS[0])) ?? '';
  const [, epoch, revision] = /^\{"Epoch":"(\w+)","Revision":(\d+)/.exec(text) ?? [];
  return epoch === undefined ? undefined : {epoch, revision: Number(revision)};
}
