import {codeOf} from '../../common/errors.ts';
import {WINDOW_SECONDS} from '../../protocol/changes.ts';
import {changeFile, LIST_FILE} from '../../protocol/published.ts';
import {type Attempt, DEFAULT_MAX_BYTES, download, type DownloadOptions} from './download.ts';
import {applyChanges, type Changes, readChanges, readList, type ListRevision} from './list-revision.ts';

export interface FollowOptions extends DownloadOptions {
  /** How often the whole list is taken even though change files would do. Default: 3,600. */
  wholeListEverySeconds?: number;
}

/** A list, and what is known of where and when it was made. */
export interface FollowedList extends ListRevision {
  master: string;
  /** How old the list was on arrival, by the master's own clock. */
  ageSeconds: number;
  /** These two are by this machine's clock, and serve only to tell how much time has passed. */
  receivedAtMs: number;
  wholeAtMs: number;
}

/** Follows the list of one master through its change files. Run one `refresh` at a time. */
export class ListFollower {
  readonly #master: string;
  readonly #options: FollowOptions;
  #list: FollowedList | undefined;
  #masterTimeMs = NaN;
  #changeBytes = 0;

  /** `known` is a list to continue from. If it is another master's, only its unchanged entry objects are reused. */
  constructor(master: string, options: FollowOptions = {}, known?: FollowedList) {
    this.#master = master;
    this.#options = options;
    this.#list = known;
  }

  /** Throws a `MusterError`, `unreachable` or `bad_reply`, and then still holds the list that it had. */
  async refresh(attempt: Attempt = {}): Promise<FollowedList> {
    const held = this.#list?.master === this.#master ? this.#list : undefined;
    const latest = held && (await this.#fetchChanges(WINDOW_SECONDS[0], attempt));
    if (held && latest && !isWholeListDue(held, this.#options)) {
      const list = await this.#catchUp(held, latest, attempt);
      // Change files could otherwise grow the list without end.
      const isBounded = this.#changeBytes <= (this.#options.maxBytes ?? DEFAULT_MAX_BYTES);
      if (list && isBounded) return this.#keep(list, held.wholeAtMs);
    }
    const whole = readList(await this.#fetch(LIST_FILE, attempt), this.#list);
    this.#changeBytes = 0;
    // The whole list is written less often than the change file, so it may be behind it.
    return this.#keep((latest && applyChanges(whole, latest)) ?? whole, Date.now());
  }

  async #catchUp(held: ListRevision, latest: Changes, attempt: Attempt): Promise<ListRevision | undefined> {
    const {Epoch, Revision, GeneratedAt} = held.header;
    const {header} = latest;
    // A lower revision in a newer file means that the database was restored from a backup. In an older file
    // it only means that this publisher is behind another.
    const wentBack = header.Revision < Revision && header.GeneratedAt > GeneratedAt;
    const covers = ({Since}: {Since: number}): boolean => Since <= Revision;
    if (header.Epoch !== Epoch || wentBack || ![latest, ...latest.Wider].some(covers)) return undefined;

    // The files are fetched one after another, so that each is new enough to overlap the one before it.
    const oldestFirst = [latest];
    for (const {Seconds} of latest.Wider) {
      if (oldestFirst.some(covers)) break;
      const changes = await this.#fetchChanges(Seconds, attempt);
      if (changes) oldestFirst.unshift(changes);
    }
    return oldestFirst.reduce<ListRevision | undefined>(
      (list, file) => list && applyChanges(list, file),
      held,
    );
  }

  async #fetchChanges(windowSeconds: number, attempt: Attempt): Promise<Changes | undefined> {
    try {
      return readChanges(await this.#fetch(changeFile(windowSeconds), attempt));
    } catch (error) {
      if (codeOf(error) === 'bad_reply') return undefined;
      throw error;
    }
  }

  async #fetch(file: string, attempt: Attempt): Promise<unknown> {
    const {json, bytes, masterTimeMs} = await download(`${this.#master}/${file}`, {
      ...this.#options,
      ...attempt,
    });
    this.#masterTimeMs = masterTimeMs;
    if (file !== LIST_FILE) this.#changeBytes += bytes;
    return json;
  }

  #keep(list: ListRevision, wholeAtMs: number): FollowedList {
    const ageMs = this.#masterTimeMs - Date.parse(list.header.GeneratedAt);
    // A cache may repeat an old reply, with its old Date and no Age, but the same list never gets younger.
    const held = this.#list;
    const isSame = held?.master === this.#master && held.header.GeneratedAt === list.header.GeneratedAt;
    const ageSeconds = Math.max(ageMs > 0 ? ageMs / 1000 : 0, isSame ? currentAgeSeconds(held) : 0);
    this.#list = {...list, master: this.#master, ageSeconds, receivedAtMs: Date.now(), wholeAtMs};
    return this.#list;
  }
}

export function isWholeListDue(list: FollowedList, {wholeListEverySeconds = 3600}: FollowOptions): boolean {
  return Math.abs(Date.now() - list.wholeAtMs) >= wholeListEverySeconds * 1000;
}

export function currentAgeSeconds(list: FollowedList): number {
  return list.ageSeconds + Math.max(0, Date.now() - list.receivedAtMs) / 1000;
}
