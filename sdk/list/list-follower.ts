import {codeOf} from '../../common/errors.ts';
import {WINDOW_SECONDS} from '../../protocol/changes.ts';
import {changeFile, LIST_FILE} from '../../protocol/published.ts';
import {type Attempt, DEFAULT_MAX_BYTES, download, type DownloadOptions} from './download.ts';
import {applyChanges, type Changes, readChanges, readList, type Snapshot} from './snapshot.ts';

export interface FollowOptions extends DownloadOptions {
  /** How often the whole list is taken even though change files would do. Default: 3,600. */
  wholeListEverySeconds?: number;
}

/** A list, and what is known of where and when it was made. */
export interface FollowedList extends Snapshot {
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

  /** `known` is a list to go on from. One of another master only lends its entry objects. */
  constructor(master: string, options: FollowOptions = {}, known?: FollowedList) {
    this.#master = master;
    this.#options = options;
    this.#list = known;
  }

  /** Throws a `MusterError`, `unreachable` or `bad_reply`, and then still holds the list that it had. */
  async refresh(attempt: Attempt = {}): Promise<FollowedList> {
    const held = this.#list?.master === this.#master ? this.#list : undefined;
    const narrowest = held && (await this.#fetchChanges(WINDOW_SECONDS[0], attempt));
    if (held && narrowest && !isWholeListDue(held, this.#options)) {
      const snapshot = await this.#catchUp(held, narrowest, attempt);
      // Change files could otherwise grow the list without end.
      const isBounded = this.#changeBytes <= (this.#options.maxBytes ?? DEFAULT_MAX_BYTES);
      if (snapshot && isBounded) return this.#keep(snapshot, held.wholeAtMs);
    }
    const whole = readList(await this.#fetch(LIST_FILE, attempt), this.#list);
    this.#changeBytes = 0;
    // The whole list can lag the narrowest change file.
    return this.#keep((narrowest && applyChanges(whole, narrowest)) ?? whole, Date.now());
  }

  async #catchUp(held: Snapshot, narrowest: Changes, attempt: Attempt): Promise<Snapshot | undefined> {
    const {Epoch, Revision, GeneratedAt} = held.header;
    const {header} = narrowest;
    // A lower revision in an older file is a publisher that lags; in a newer one, a restored database.
    const wentBack = header.Revision < Revision && header.GeneratedAt > GeneratedAt;
    const covers = ({Since}: {Since: number}): boolean => Since <= Revision;
    if (header.Epoch !== Epoch || wentBack || ![narrowest, ...narrowest.Wider].some(covers)) return undefined;

    // Fetched in turn, so that each file is new enough to reach the one before it.
    const widestFirst = [narrowest];
    for (const {Seconds} of narrowest.Wider) {
      if (widestFirst.some(covers)) break;
      const changes = await this.#fetchChanges(Seconds, attempt);
      if (changes) widestFirst.unshift(changes);
    }
    return widestFirst.reduce<Snapshot | undefined>((list, file) => list && applyChanges(list, file), held);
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

  #keep(snapshot: Snapshot, wholeAtMs: number): FollowedList {
    const ageMs = this.#masterTimeMs - Date.parse(snapshot.header.GeneratedAt);
    const ageSeconds = ageMs > 0 ? ageMs / 1000 : 0;
    this.#list = {...snapshot, master: this.#master, ageSeconds, receivedAtMs: Date.now(), wholeAtMs};
    return this.#list;
  }
}

export function isWholeListDue(list: FollowedList, {wholeListEverySeconds = 3600}: FollowOptions): boolean {
  return Math.abs(Date.now() - list.wholeAtMs) >= wholeListEverySeconds * 1000;
}

export function currentAgeSeconds(list: FollowedList): number {
  return list.ageSeconds + Math.max(0, Date.now() - list.receivedAtMs) / 1000;
}
