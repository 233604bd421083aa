import type {CheckStatus} from '../../protocol/list.ts';
import type {Driver} from '../database/driver.ts';
import {Session} from '../database/session.ts';
import {applyChecks, type CheckResult, TargetFeed} from './checks.ts';
import {Edit} from './edit.ts';
import {expire, noteHearing, selectOverdue} from './expiry.ts';
import {GroupCommit} from './group-commit.ts';
import {ListFeed} from './list-feed.ts';
import {Members} from './members.ts';
import {applyPosts, type Outcome, type Post, type PostRules} from './posts.ts';
import type {ServerRow} from './rows.ts';
import {prepareSchema} from './schema.ts';
import {StallWatch} from './stall-watch.ts';
import {mastersOf, onlyState, selectState, type State} from './state.ts';

/** Bulk changes go in transactions of this many rows, so that heartbeats get their turn in between. */
const ROWS_PER_EDIT = 500;

export interface RegistryOptions extends PostRules {
  timeoutMs: number;
  onCommit?: (seconds: number) => void;
}

export type RowSummary = Pick<
  ServerRow,
  'endpoint' | 'id' | 'lifetime' | 'markedByPrimary' | 'hiddenMs' | 'detailsRevision'
>;

/** The servers, on MySQL or the embedded store. It keeps no truth in memory, so any number can share one. */
export class Registry {
  readonly members: Members;
  readonly #options: RegistryOptions;
  // Scans have a connection of their own, so that they never hold up a commit.
  readonly #writer: Session;
  readonly #reader: Session;
  readonly #posts = new GroupCommit((posts: Post[]) => this.#commitPosts(posts));
  readonly #stalls = new StallWatch();
  #lastState: State | undefined;
  /** Heartbeats may have been lost through no fault of their senders. */
  #wasDeaf = true;

  private constructor(driver: Driver, options: RegistryOptions) {
    this.#options = options;
    this.#writer = new Session(driver, (connection) => prepareSchema(driver, connection));
    this.#reader = new Session(driver, (connection) => prepareSchema(driver, connection));
    this.members = new Members(this.#reader);
  }

  /** Fails with one clear message if the database cannot be used. Later failures heal by themselves. */
  static async open(driver: Driver, options: RegistryOptions): Promise<Registry> {
    const registry = new Registry(driver, options);
    registry.#lastState = await registry.#readState();
    return registry;
  }

  /** The live masters, as of the last commit. */
  get masters(): string[] {
    return this.#lastState && this.#lastState.masters !== '[]' ? mastersOf(this.#lastState) : [];
  }

  /** Resolves after the commit. */
  post(post: Post): Promise<Outcome> {
    const characters = 'removal' in post ? 0 : post.listing.length + (post.details?.length ?? 0);
    return this.#posts.submit(post, characters).catch((error: unknown) => {
      this.#wasDeaf = true;
      throw error;
    });
  }

  /** Expires overdue servers. An API calls this every `sweepIntervalMs` while it takes heartbeats. */
  async sweep(): Promise<void> {
    const {timeoutMs} = this.#options;
    try {
      const wasDeaf = this.#wasDeaf;
      this.#wasDeaf = false;
      const nowMs = await this.#edit([], async (edit) => {
        await noteHearing(edit, timeoutMs, wasDeaf);
        return edit.state.nowMs;
      });
      const overdue = await this.#reader.query<{endpoint: string}>(...selectOverdue(nowMs, timeoutMs));
      await this.#editEach(overdue, async (edit, rows) => {
        if (!this.#wasDeaf) await expire(edit, endpointsOf(rows), timeoutMs);
      });
    } catch (error) {
      this.#wasDeaf = true;
      throw error;
    }
  }

  recordChecks(results: CheckResult[]): Promise<void> {
    return this.#editEach(results, applyChecks);
  }

  /** Takes the official mark from the servers whose key no longer counts. */
  async revokeKeys(isValid: (keyHash: string) => boolean): Promise<void> {
    await this.#posts.settled();
    const marked = await this.#reader.query<{endpoint: string; keyHash: string}>(
      "SELECT endpoint, keyHash FROM muster_servers WHERE keyHash <> ''",
    );
    await this.#editEach(
      marked.filter(({keyHash}) => !isValid(keyHash)),
      (edit, rows) => {
        for (const row of rows.map(({endpoint}) => edit.get(endpoint))) {
          if (row && !isValid(row.keyHash)) edit.put({...row, keyHash: ''});
        }
      },
    );
  }

  /** Removes the servers that match, those whose posts are still waiting for their commit included. */
  async removeWhere(matches: (row: RowSummary) => boolean): Promise<void> {
    await this.#posts.settled();
    await this.#editEach((await this.summaries()).filter(matches), (edit, rows) => {
      for (const {endpoint} of rows) edit.remove(endpoint);
    });
  }

  /** The primary still lists these. */
  renewCopies(copies: {endpoint: string}[]): Promise<void> {
    return this.#editEach(copies, (edit, rows) => {
      for (const row of rows.map(({endpoint}) => edit.get(endpoint))) {
        if (row?.lifetime === 'copy') edit.put({...row, seenMs: edit.state.nowMs});
      }
    });
  }

  summaries(): Promise<RowSummary[]> {
    return this.#reader.query(
      'SELECT endpoint, id, lifetime, markedByPrimary, hiddenMs, detailsRevision FROM muster_servers',
    );
  }

  async setMasters(urls: string[]): Promise<void> {
    const masters = JSON.stringify(urls);
    if (masters === this.#lastState?.masters) return;
    await this.#edit([], (edit) => void (edit.state.masters = masters));
  }

  async countByStatus(): Promise<Record<CheckStatus, number>> {
    const groups = await this.#reader.query<{status: CheckStatus; total: number}>(
      'SELECT status, COUNT(*) AS total FROM muster_servers WHERE hiddenMs = 0 GROUP BY status',
    );
    const counts = {online: 0, pending: 0, offline: 0};
    for (const {status, total} of groups) counts[status] = total;
    return counts;
  }

  listFeed(): ListFeed {
    return new ListFeed(this.#reader);
  }

  targetFeed(): TargetFeed {
    return new TargetFeed(this.#reader);
  }

  async close(): Promise<void> {
    await this.#posts.settled();
    this.#stalls.close();
    await Promise.all([this.#writer.close(), this.#reader.close()]);
  }

  async #readState(): Promise<State> {
    return onlyState(await this.#reader.query(selectState(this.#reader.driver)));
  }

  async #commitPosts(posts: Post[]): Promise<Outcome[]> {
    const startMs = performance.now();
    this.#stalls.refuseIfStale();
    const outcomes = await this.#edit(endpointsOf(posts), (edit) => {
      // The stall may also come while we wait for the lock.
      this.#stalls.refuseIfStale();
      return applyPosts(edit, posts, this.#options);
    });
    this.#options.onCommit?.((performance.now() - startMs) / 1000);
    return outcomes;
  }

  async #editEach<Item extends {endpoint: string}>(
    items: Item[],
    change: (edit: Edit, items: Item[]) => Promise<void> | void,
  ): Promise<void> {
    for (let start = 0; start < items.length; start += ROWS_PER_EDIT) {
      const part = items.slice(start, start + ROWS_PER_EDIT);
      await this.#edit(endpointsOf(part), (edit) => change(edit, part));
    }
  }

  async #edit<Result>(
    endpoints: string[],
    change: (edit: Edit) => Promise<Result> | Result,
  ): Promise<Result> {
    const {result, state} = await this.#writer.transaction(async (transaction) => {
      const edit = await Edit.begin(transaction, endpoints);
      const result = await change(edit);
      edit.save();
      return {result, state: edit.state};
    });
    this.#lastState = state;
    return result;
  }
}

function endpointsOf(items: {endpoint: string}[]): string[] {
  return items.map(({endpoint}) => endpoint);
}
