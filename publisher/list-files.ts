import {gameFolder, gameUrl} from '../protocol/games.ts';
import {formatTime, type ListHeader} from '../protocol/list.ts';
import {LIST_FILE} from '../protocol/published.ts';
import {ChangeFiles} from './change-files.ts';
import type {ChangeLog} from './change-log.ts';
import type {Directory} from './directory.ts';
import type {FeedHead} from './feed.ts';
import type {SlicedList} from './sliced-list.ts';

/** The narrowest change file is rewritten this often even if nothing changed, to show that the master is well. */
const RENEW_MS = 5000;
/** A game's first change is written at once, and further ones this much later, so that many busy games stay cheap. */
const GAME_GAP_MS = 500;

/** One `list.json` and its change files: those of a game, or the root's, which hold every game. */
export class ListFiles {
  readonly #list: SlicedList;
  readonly #game: string | undefined;
  readonly #changeFiles: ChangeFiles;
  #isListBehind = true;
  #changesDueAtMs = 0;
  #changesWrittenMs = -Infinity;

  constructor(list: SlicedList, game: string | undefined, revision: number) {
    this.#list = list;
    this.#game = game;
    const entries = {textOf: (id: string) => list.textOf(id, game), bytes: () => list.bytesOf(game)};
    this.#changeFiles = new ChangeFiles(entries, gameFolder(game), revision, performance.now());
  }

  get log(): ChangeLog {
    return this.#changeFiles.log;
  }

  /** Takes in what the log was told since the last call, which brought the list to `revision`. */
  advance(revision: number): void {
    if (!this.#changeFiles.advance(revision, performance.now())) return;
    this.#isListBehind = true;
    const gapMs = this.#game === undefined ? 0 : GAME_GAP_MS;
    this.#changesDueAtMs = Math.min(this.#changesDueAtMs, this.#changesWrittenMs + gapMs);
  }

  /** Makes the list and the narrowest change file due, even if no entry has changed. */
  renew(): void {
    this.#isListBehind = true;
    this.#changesDueAtMs = 0;
  }

  writeChangesIfDue(directory: Directory, head: FeedHead): void {
    if (performance.now() < this.#changesDueAtMs) return;
    this.#changeFiles.write(directory, this.#headerOf(head));
    this.#changesWrittenMs = performance.now();
    this.#changesDueAtMs = this.#changesWrittenMs + RENEW_MS;
  }

  writeListIfBehind(directory: Directory, head: FeedHead): void {
    if (!this.#isListBehind) return;
    const parts = this.#list.render(this.#headerOf(head), this.#game);
    directory.writeParts(gameFolder(this.#game) + LIST_FILE, parts);
    this.#isListBehind = false;
  }

  /** A game's files count revisions as the root's do, since those are the same for every publisher. */
  #headerOf({epoch, revision, masters}: FeedHead): ListHeader {
    const Masters = masters.map((master) => gameUrl(master, this.#game));
    return {Epoch: epoch, Revision: revision, GeneratedAt: formatTime(Date.now()), Masters};
  }
}
