import {randomUUID} from 'node:crypto';
import {codeOf} from '../../common/errors.ts';
import {ExpiringSet} from '../../common/expiring-set.ts';
import type {CheckStatus} from '../../protocol/list.ts';
import type {DepartureReason} from '../../protocol/server-history.ts';
import type {Driver, Statement} from '../database/driver.ts';
import {Session} from '../database/session.ts';
import {afterTimePassed, type Circumstances} from '../model/lifecycle.ts';
import type {Post, Server} from '../model/server.ts';
import type {Settings} from '../settings/definitions.ts';
import {Budgets} from './budgets.ts';
import {Capacity} from './capacity.ts';
import {Edit, unitOfGame} from './edit.ts';
import {mayBeOverdue, mayExpire, noteListening, trimFeed} from './expiry.ts';
import {GroupCommit} from './group-commit.ts';
import {type BudgetSettings, trimLedger} from './ledger.ts';
import {ListFeed} from './list-feed.ts';
import {Members} from './members.ts';
import {applyPosts, endpointOfPost, type Outcome} from './posts.ts';
import {decode, IS_PUBLISHED, type Row, selectServers} from './rows.ts';
import {prepareSchema} from './schema.ts';
import {ServerFeed} from './server-feed.ts';
import {StallWatch} from './stall-watch.ts';
import {mastersOf, onlyState, selectState, type State} from './state.ts';

/** Bulk changes go in transactions of this many servers, so that heartbeats get their turn in between. */
const SERVERS_PER_EDIT = 500;
/** If no further post arrives to show whether the database still rejects them, it is trusted again after this. */
const DISTRUST_AFTER_REJECTION_MS = 10_000;
const REMEMBER_EVICTIONS_MS = 10 * 60_000;

interface RegistryOptions extends BudgetSettings {
  timeoutMs: number;
  isSecondTier: boolean;
  onCommit?: (seconds: number) => void;
}

export function registryOptions({server, masters}: Settings): RegistryOptions {
  return {...server, timeoutMs: server.serverTimeoutSeconds * 1000, isSecondTier: masters.primary !== null};
}

/** Holds the servers, on MySQL or the embedded store. Any number of registries can share one database. */
export class Registry {
  readonly members: Members;
  /** For the tables of moderation, so that they never hold up the list. It connects when it is first used. */
  readonly moderationSession: Session;
  /** Whether a checker is running and can reach the network. An API keeps this up to date. */
  hasChecker = true;
  readonly #options: RegistryOptions;
  // Scans have a connection of their own, so that they never hold up a commit.
  readonly #writer: Session;
  readonly #reader: Session;
  readonly #posts = new GroupCommit((posts: Post[]) => this.#commitPosts(posts));
  readonly #stalls = new StallWatch();
  /** The servers whose last post the database rejected. That is not their fault, so they do not expire. */
  readonly #rejected: ExpiringSet;
  readonly #evicted = new ExpiringSet(REMEMBER_EVICTIONS_MS);
  #distrustUntilMs = 0;
  #lastState: State | undefined;
  #mayHaveMissedHeartbeats = true;

  private constructor(driver: Driver, options: RegistryOptions) {
    this.#options = options;
    this.#rejected = new ExpiringSet(options.timeoutMs);
    this.#writer = new Session(driver, (connection) => prepareSchema(driver, connection));
    this.#reader = new Session(driver, (connection) => prepareSchema(driver, connection));
    this.moderationSession = new Session(driver, (connection) => prepareSchema(driver, connection));
    this.members = new Members(this.#reader);
  }

  /** Fails with one clear message if the database cannot be used. Later failures heal by themselves. */
  static async open(driver: Driver, options: RegistryOptions): Promise<Registry> {
    const registry = new Registry(driver, options);
    registry.#lastState = onlyState(await registry.#reader.query(selectState(driver)));
    return registry;
  }

  /** The live masters, as of the last commit. */
  get masters(): string[] {
    return this.#lastState ? mastersOf(this.#lastState) : [];
  }

  /** The epoch, as of the last commit, if no API has applied its keys and bans to it yet. */
  get unvettedEpoch(): string | undefined {
    const {epoch, vettedEpoch} = this.#lastState ?? {};
    return epoch === vettedEpoch ? undefined : epoch;
  }

  /** As of the last commit. It changes with the moderators and their bans, and is empty until there is a moderator. */
  get moderationStamp(): string {
    return this.#lastState?.moderationStamp ?? '';
  }

  /** Whether the database answers, but rejected the latest post. */
  get rejectsPosts(): boolean {
    return performance.now() < this.#distrustUntilMs;
  }

  /** Resolves after the commit. */
  async post(post: Post): Promise<Outcome> {
    try {
      // Each game has a flow, so that its posts do not wait behind another's flood. A shutdown names no game.
      const [bytes, flow] =
        'shutdown' in post ? [0, 'shutdowns'] : [post.bytes, unitOfGame(post.server.game)];
      return await this.#posts.submit(post, bytes, flow, endpointOfPost(post));
    } catch (error) {
      if (codeOf(error) !== 'database_rejected') this.#mayHaveMissedHeartbeats = true;
      throw error;
    }
  }

  /** Expires overdue servers. An API calls this every `sweepIntervalMs` while it takes heartbeats. */
  async sweep(): Promise<void> {
    try {
      const mayHaveMissed = this.#mayHaveMissedHeartbeats;
      this.#mayHaveMissedHeartbeats = false;
      const now = await this.#edit([], async (edit) => {
        trimLedger(edit);
        await trimFeed(edit);
        await noteListening(edit, mayHaveMissed);
        return mayExpire(edit) ? edit.now : undefined;
      });
      if (now) await this.#expire(now);
    } catch (error) {
      this.#mayHaveMissedHeartbeats = true;
      throw error;
    }
  }

  /** The servers that meet an SQL condition, once the posts that are waiting have been committed. */
  async servers(...[condition, ...values]: Statement): Promise<Server[]> {
    await this.#posts.settled();
    return (await this.#reader.query<Row>(selectServers(condition), ...values)).map(decode);
  }

  /**
   * Applies a rule to the server at each item's endpoint, as that server is once the lock is held. `reason` says why
   * those that the rule takes off the list have left.
   */
  async change<Item extends {endpoint: string}>(
    items: Item[],
    rule: (server: Server, now: Circumstances, item: Item) => Server | undefined,
    reason?: DepartureReason,
  ): Promise<void> {
    for (let start = 0; start < items.length; start += SERVERS_PER_EDIT) {
      const part = items.slice(start, start + SERVERS_PER_EDIT);
      const endpoints = part.map(({endpoint}) => endpoint);
      await this.#edit(endpoints, (edit) => {
        for (const item of part) edit.apply(item.endpoint, (server, now) => rule(server, now, item));
        if (reason) for (const endpoint of endpoints) edit.explain(endpoint, reason);
      });
    }
  }

  async setMasters(urls: string[]): Promise<void> {
    const masters = JSON.stringify(urls);
    if (masters === this.#lastState?.masters) return;
    await this.#edit([], (edit) => void (edit.state.masters = masters));
  }

  /** Gives the database's random salt, which is made when it is first asked for. */
  salt(): Promise<string> {
    return this.#edit([], ({state}) => (state.salt ||= randomUUID()));
  }

  async noteVetted(epoch: string): Promise<void> {
    await this.#edit([], (edit) => void (edit.state.vettedEpoch = epoch));
  }

  async countByStatus(): Promise<Record<CheckStatus, number>> {
    const groups = await this.#reader.query<{status: CheckStatus; total: number}>(
      `SELECT status, COUNT(*) AS total FROM muster_servers WHERE ${IS_PUBLISHED} GROUP BY status`,
    );
    const counts = {online: 0, pending: 0, offline: 0};
    for (const {status, total} of groups) counts[status] = total;
    return counts;
  }

  /** A further connection, for work that must not hold up the registry's own. The caller closes it. */
  newSession(): Session {
    const {driver} = this.#reader;
    return new Session(driver, (connection) => prepareSchema(driver, connection));
  }

  listFeed(): ListFeed {
    return new ListFeed(this.#reader);
  }

  serverFeed(): ServerFeed {
    return new ServerFeed(this.#reader);
  }

  async close(): Promise<void> {
    await this.#posts.settled();
    this.#stalls.close();
    await Promise.all([this.#writer.close(), this.#reader.close(), this.moderationSession.close()]);
  }

  async #expire(atSweep: Circumstances): Promise<void> {
    const {nowMs, timeoutMs} = atSweep;
    const overdue = (await this.servers(...mayBeOverdue(nowMs, timeoutMs))).filter(
      (server) => !this.#rejected.has(server.endpoint) && afterTimePassed(server, atSweep) !== server,
    );
    // The sweep's own time is used, since the clock may have jumped since then.
    await this.change(overdue, (server) =>
      this.#mayHaveMissedHeartbeats ? server : afterTimePassed(server, atSweep),
    );
  }

  async #commitPosts(posts: Post[]): Promise<Outcome[]> {
    const startMs = performance.now();
    const endpoints = posts.map(endpointOfPost);
    try {
      this.#stalls.refuseIfStale();
      const outcomes = await this.#edit(endpoints, (edit) => {
        // The process may also have stalled while it waited for the lock.
        this.#stalls.refuseIfStale();
        return applyPosts(
          edit,
          posts,
          new Capacity(edit, this.#options, this.#evicted),
          new Budgets(edit, this.#options),
        );
      });
      this.#distrustUntilMs = 0;
      this.#options.onCommit?.((performance.now() - startMs) / 1000);
      return outcomes;
    } catch (error) {
      if (codeOf(error) === 'database_rejected' && endpoints.length === 1) {
        this.#rejected.add(endpoints.join());
        this.#distrustUntilMs = startMs + DISTRUST_AFTER_REJECTION_MS;
      }
      throw error;
    }
  }

  async #edit<Result>(
    endpoints: string[],
    change: (edit: Edit) => Promise<Result> | Result,
  ): Promise<Result> {
    const {result, state} = await this.#writer.transaction(async (transaction) => {
      const {timeoutMs, isSecondTier} = this.#options;
      const edit = await Edit.begin(transaction, endpoints, {
        timeoutMs,
        isSecondTier,
        hasChecker: this.hasChecker,
      });
      const result = await change(edit);
      edit.save();
      return {result, state: edit.state};
    });
    this.#lastState = state;
    return result;
  }
}
