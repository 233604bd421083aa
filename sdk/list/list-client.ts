import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import type {ListEntry} from '../../protocol/list.ts';
import {detailsFile, MAX_DETAILS_FILE_BYTES} from '../../protocol/published.ts';
import {type Attempt, download, HttpStatusError} from './download.ts';
import {askInTurn, type MasterFailure} from './failover.ts';
import {fetchJoinedServer, readJoinCode} from './join.ts';
import {KnownMasters} from './known-masters.ts';
import {
  currentAgeSeconds,
  type FollowedList,
  type FollowOptions,
  isWholeListDue,
  ListFollower,
} from './list-follower.ts';
import {type ListStorage, SavedState} from './saved-state.ts';

export interface ListClientOptions extends FollowOptions {
  /** The base URLs of one or more masters, the preferred one first. */
  masters: string | readonly string[];
  /** Keeps learned masters and the last list between runs. Default: nothing is kept. */
  storage?: ListStorage;
  /** The age at which a list is stale, and other masters are asked for a fresher one. Default: 120. */
  staleAfterSeconds?: number;
}

const OPTION_NAMES: NamesOf<ListClientOptions> = {
  masters: true,
  storage: true,
  staleAfterSeconds: true,
  wholeListEverySeconds: true,
  timeoutMs: true,
  maxBytes: true,
  fetch: true,
};

export interface ListResult {
  /** An entry that did not change is the same object as in the previous result. */
  servers: readonly ListEntry[];
  /** The base URL of the master that this list came from. */
  master: string;
  /** `saved` when the list is an earlier one, because no master had a newer one. */
  source: 'master' | 'saved';
  /** True for a saved list, and for one that its master has stopped updating. */
  stale: boolean;
  ageSeconds: number;
  /** How many malformed entries were left out. */
  skipped: number;
  /** The masters that failed during this refresh. */
  failures: MasterFailure[];
}

/** Gets the server list from whichever master can give a fresh one. */
export class ListClient {
  readonly #options: ListClientOptions;
  readonly #masters: KnownMasters;
  readonly #saved: SavedState;
  readonly #followers = new Map<string, ListFollower>();
  #list: FollowedList | undefined;
  #lastFreshMaster: string | undefined;
  #restoring: Promise<void> | undefined;
  #refreshing: Promise<ListResult> | undefined;

  constructor(options: ListClientOptions) {
    checkNames("A ListClient's options", options, OPTION_NAMES);
    this.#options = {...options};
    this.#masters = new KnownMasters(options.masters);
    this.#saved = new SavedState(options.storage, this.#masters.configured);
  }

  /** The masters that were given, then those that were learned. */
  get masters(): string[] {
    return this.#masters.all;
  }

  /** The last list, if there is one, without asking any master: something to show while `refresh` runs. */
  async saved(): Promise<ListResult | undefined> {
    await this.#restore();
    return this.#list && this.#describe(this.#list, 'saved', []);
  }

  /** Throws `no_master` only when no master answers and no list was saved. Overlapping calls share one result. */
  refresh(): Promise<ListResult> {
    return (this.#refreshing ??= this.#refresh().finally(() => (this.#refreshing = undefined)));
  }

  /** A server's `Details`, with the fields that its `InDetails` names, or nothing if it has none. Throws `no_master` when no master has them. */
  async details(server: ListEntry): Promise<Record<string, unknown> | undefined> {
    if (server.DetailsRevision === undefined) return undefined;
    const ask = async (master: string, attempt: Attempt): Promise<Record<string, unknown>> => {
      const options = {...this.#options, ...attempt, maxBytes: MAX_DETAILS_FILE_BYTES};
      const {json} = await download(`${master}/${detailsFile(server.ID)}`, options);
      if (isObject(json)) return json;
      throw new MusterError('bad_reply', 'not a JSON object');
    };
    const {answers, failures} = await askInTurn(this.#startingWith(this.#list?.master), ask, () => true);
    if (!answers[0]) throw noMaster("this server's details", failures);
    return answers[0];
  }

  /**
   * The server that has this join code, or nothing. Each master has codes of its own, so all that are known are
   * asked. Throws `no_master` when none has the code and one of the configured masters could not say.
   */
  async join(typedCode: string): Promise<ListEntry | undefined> {
    const code = readJoinCode(typedCode);
    if (code === undefined) return undefined;
    await this.#restore();
    const undecided = new Set(this.#masters.configured);
    const ask = (master: string, attempt: Attempt): Promise<ListEntry> =>
      fetchJoinedServer(master, code, {...this.#options, ...attempt}).catch((error: unknown) => {
        if (error instanceof HttpStatusError && error.status === 404) undecided.delete(master);
        throw error;
      });
    const {answers, failures} = await askInTurn(this.masters, ask, () => true);
    if (!answers[0] && undecided.size > 0) throw noMaster('a server with this join code', failures);
    return answers[0];
  }

  async #refresh(): Promise<ListResult> {
    await this.#restore();
    // Change files only apply to the list of the same master, so ask that one first, unless the whole list is due.
    const canUseChanges = this.#list && !isWholeListDue(this.#list, this.#options);
    const {answers, failures} = await this.#ask(
      this.#startingWith(canUseChanges ? this.#lastFreshMaster : undefined),
    );

    const [freshest] = answers.sort((a, b) => a.ageSeconds - b.ageSeconds);
    const held = this.#list;
    if (freshest && (!held || this.#replaces(freshest, held))) {
      this.#adopt(freshest);
      await this.#saved.save(freshest);
      return this.#describe(freshest, 'master', failures);
    }
    if (!held) throw noMaster('a list', failures);
    return this.#describe(held, 'saved', failures);
  }

  async #ask(masters: string[]): Promise<{answers: FollowedList[]; failures: MasterFailure[]}> {
    const follow = async (master: string, attempt: Attempt): Promise<FollowedList> => {
      const follower = this.#followers.get(master) ?? new ListFollower(master, this.#options, this.#list);
      const list = await follower.refresh(attempt);
      this.#followers.set(master, follower);
      this.#masters.learn(master, list.header.Masters);
      this.#saved.learn(master, list.header.Masters);
      return list;
    };
    const isFresh = (list: FollowedList): boolean => this.#isFresh(list);
    const first = await askInTurn(masters, follow, isFresh);
    if (first.answers.some(isFresh)) return first;

    // A stale list may have named other masters, whose lists are fresh.
    const justLearned = this.masters.filter((master) => !masters.includes(master));
    const second = await askInTurn(justLearned, follow, isFresh);
    return {
      answers: [...first.answers, ...second.answers],
      failures: [...first.failures, ...second.failures],
    };
  }

  #adopt(list: FollowedList): void {
    this.#list = list;
    if (this.#isFresh(list)) this.#lastFreshMaster = list.master;
    const inUse = this.#isFresh(list) ? [list.master] : this.masters;
    for (const master of this.#followers.keys()) if (!inUse.includes(master)) this.#followers.delete(master);
  }

  #replaces(list: FollowedList, held: FollowedList): boolean {
    return this.#isFresh(list) || list.master === held.master || list.ageSeconds < currentAgeSeconds(held);
  }

  #isFresh(list: FollowedList): boolean {
    return list.ageSeconds <= (this.#options.staleAfterSeconds ?? 120);
  }

  #startingWith(first: string | undefined): string[] {
    return this.masters.sort((a, b) => Number(b === first) - Number(a === first));
  }

  #restore(): Promise<void> {
    return (this.#restoring ??= (async () => {
      this.#masters.restore(await this.#saved.loadMasters());
      this.#list = await this.#saved.loadList();
    })());
  }

  #describe(list: FollowedList, source: ListResult['source'], failures: MasterFailure[]): ListResult {
    const {servers, master, skipped} = list;
    const stale = source === 'saved' || !this.#isFresh(list);
    const ageSeconds = Math.round(currentAgeSeconds(list));
    return {servers, master, source, stale, ageSeconds, skipped: skipped.size, failures};
  }
}

function noMaster(wanted: string, failures: MasterFailure[]): MusterError {
  const reasons = failures.map(({master, message}) => `${master} (${message})`).join(', ');
  return new MusterError('no_master', `No master gave ${wanted}: ${reasons}.`);
}
