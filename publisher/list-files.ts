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
const GAME_GAPS_MS = {changes: 400, list: 900};
const ROOT_GAPS_MS = {changes: 0, list: 0};

/** One `list.json` and its change files: those of a game, or the root's, which hold every game. */
export class ListFiles {
  readonly #list: SlicedList;
  readonly #game: string | undefined;
  readonly #changeFiles: ChangeFiles;
  readonly #dueAtMs = {changes: 0, list: 0};
  readonly #writtenAtMs = {changes: -Infinity, list: -Infinity};

  constructor(list: SlicedList, game: string | undefined, revision: number) {
    this.#list = list;
    this.#game = game;
    const entries = {textOf: (id: string) => list.textOf(id, game), bytes: () => list.bytesOf(game)};
    this.#changeFiles = new ChangeFiles(entries, gameFolder(game), revision, performance.now());
  }

  get log(): ChangeLog {
    return this.#changeFiles.log;
  }

  get isListDue(): boolean {
    return performance.now() >= this.#dueAtMs.list;
  }

  /** Takes in what the log was told since the last call, which brought the list to `revision`. */
  advance(revision: number): void {
    if (!this.#changeFiles.advance(revision, performance.now())) return;
    const gapsMs = this.#game === undefined ? ROOT_GAPS_MS : GAME_GAPS_MS;
    for (const file of ['changes', 'list'] as const)
      this.#dueAtMs[file] = Math.min(this.#dueAtMs[file], this.#writtenAtMs[file] + gapsMs[file]);
  }

  /** Makes the list and the narrowest change file due, even if no entry has changed. */
  renew(): void {
    Object.assign(this.#dueAtMs, {changes: 0, list: 0});
  }

  writeChangesIfDue(directory: Directory, head: FeedHead): void {
    if (performance.now() < this.#dueAtMs.changes) return;
    this.#changeFiles.write(directory, this.#headerOf(head));
    this.#writtenAtMs.changes = performance.now();
    this.#dueAtMs.changes = performance.now() + RENEW_MS;
  }

  writeListIfDue(directory: Directory, head: FeedHead): void {
    if (!this.isListDue) return;
    const parts = this.#list.render(this.#headerOf(head), this.#game);
    directory.writeParts(gameFolder(this.#game) + LIST_FILE, parts);
    this.#writtenAtMs.list = performance.now();
    this.#dueAtMs.list = Infinity;
  }

  /** A game's files count revisions as the root's do, since those are the same for every publisher. */
  #headerOf({epoch, revision, masters}: FeedHead): ListHeader {
    const Masters = masters.map((master) => gameUrl(master, this.#game));
    return {Epoch: epoch, Revision: revision, GeneratedAt: formatTime(Date.now()), Masters};
  }
}
