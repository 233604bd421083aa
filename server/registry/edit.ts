import type {DepartureReason} from '../../protocol/server-history.ts';
import type {Statement} from '../database/driver.ts';
import type {Transaction} from '../database/session.ts';
import {visibleChange} from '../model/entry.ts';
import {extraBytesOf} from '../model/entry-size.ts';
import {type Circumstances, isChecked} from '../model/lifecycle.ts';
import {withPlayersSince} from '../model/players-since.ts';
import {isPublished, type Server} from '../model/server.ts';
import {saveDepartures} from './departures.ts';
import {decode, encode, LEFT_GAME, type Row, selectServers, SERVER_COLUMNS} from './rows.ts';
import {lockState, onlyState, type State, STATE_COLUMNS} from './state.ts';

type LifecycleSettings = Omit<Circumstances, 'nowMs' | 'nextVersion'>;

/** One endpoint, as it is stored and as the edit has it now. */
interface Change {
  endpoint: string;
  row?: Row;
  before?: Server;
  after?: Server | undefined;
  details?: string | undefined;
  reason?: DepartureReason;
}

/**
 * One transaction's changes to the servers. Callers load servers and change them in memory, and `save` then writes
 * what differs and records it in the feed. Every change to a server goes through here.
 */
export class Edit {
  readonly transaction: Transaction;
  /** Changes to this object are saved too. */
  readonly state: State;
  readonly now: Circumstances;
  readonly #stateBefore: State;
  readonly #changes = new Map<string, Change>();
  readonly #growth = new Map<string, number>();
  readonly #extraBytesGrowth = new Map<string, number>();

  private constructor(transaction: Transaction, state: State, settings: LifecycleSettings) {
    this.transaction = transaction;
    this.state = {...state};
    this.now = {...settings, nowMs: state.nowMs, nextVersion: state.step + 1};
    this.#stateBefore = state;
  }

  /** Takes the lock, and loads the servers at `endpoints` in the same round trip. */
  static async begin(
    transaction: Transaction,
    endpoints: string[],
    settings: LifecycleSettings,
  ): Promise<Edit> {
    const [states, rows] = await transaction.readAll<[State[], Row[]]>(
      [lockState(transaction.driver)],
      // MySQL does not accept an empty list.
      [selectServers('endpoint IN (?)'), endpoints.length > 0 ? endpoints : ['']],
    );
    const edit = new Edit(transaction, onlyState(states), settings);
    for (const row of rows) edit.#remember(row);
    return edit;
  }

  /** Loads the servers that meet an SQL condition, and gives their endpoints. */
  async load(...[condition, ...values]: Statement): Promise<string[]> {
    const rows = await this.transaction.read<Row>(selectServers(condition), ...values);
    for (const row of rows) if (!this.#changes.has(row.endpoint)) this.#remember(row);
    return rows.map(({endpoint}) => endpoint);
  }

  get(endpoint: string): Server | undefined {
    return this.#changes.get(endpoint)?.after;
  }

  /** Stores a server, or removes it if `server` is undefined. A new `detailsRevision` needs `details`. */
  set(endpoint: string, server: Server | undefined, details?: string): void {
    const change = this.#changes.get(endpoint) ?? {endpoint};
    if (!countsTheSame(change.after, server)) {
      if (change.after) this.#count(change.after, -1);
      if (server) this.#count(server, 1);
    }
    change.after = server && withPlayersSince(change.after, server, this.now.nowMs);
    change.details = details ?? change.details;
    this.#changes.set(endpoint, change);
  }

  /** Applies a rule of the lifecycle to the server at `endpoint`, if there is one. */
  apply(endpoint: string, rule: (server: Server, now: Circumstances) => Server | undefined): void {
    const server = this.get(endpoint);
    if (server) this.set(endpoint, rule(server, this.now));
  }

  /** Says why the server at `endpoint` leaves the list, in case it does. */
  explain(endpoint: string, reason: DepartureReason): void {
    const change = this.#changes.get(endpoint);
    if (change) change.reason = reason;
  }

  /** How many more servers a site, a network or a game's unit has than before the edit. */
  growth(unit: string): number {
    return this.#growth.get(unit) ?? 0;
  }

  /** Likewise, how many more bytes beyond `ASSURED_BYTES` its entries hold. */
  extraBytesGrowth(unit: string): number {
    return this.#extraBytesGrowth.get(unit) ?? 0;
  }

  save(): void {
    const changes = [...this.#changes.values()].filter(({before, after}) => before !== after);
    const rewritten = this.#saveServers(changes);
    this.#saveDetails(rewritten);
    saveDepartures(this.transaction, rewritten, this.now.nowMs);
    this.#saveFeedStep(rewritten);
    const changed = STATE_COLUMNS.filter((column) => this.state[column] !== this.#stateBefore[column]);
    if (changed.length === 0) return;
    const assignments = changed.map((column) => `${column} = ?`).join();
    const values = changed.map((column) => this.state[column]);
    this.transaction.write(`UPDATE muster_state SET ${assignments} WHERE one = 1`, ...values);
  }

  #remember(row: Row): void {
    const server = decode(row);
    this.#changes.set(row.endpoint, {endpoint: row.endpoint, row, before: server, after: server});
  }

  #count(server: Server, change: number): void {
    const extraBytes = change * extraBytesOf(server);
    this.state.extraBytes += extraBytes;
    this.state.serverCount += change;
    for (const name of new Set([server.site, server.network, unitOfGame(server.game)])) {
      this.#growth.set(name, this.growth(name) + change);
      this.#extraBytesGrowth.set(name, this.extraBytesGrowth(name) + extraBytes);
    }
  }

  /** Gives the changes that go beyond the time of the last post. */
  #saveServers(changes: Change[]): Change[] {
    const removed = changes.filter(({after}) => !after);
    const kept = changes.flatMap((change) => (change.after ? {change, row: encode(change.after)} : []));
    const differs = ({change, row}: (typeof kept)[number], column: keyof Row): boolean =>
      change.row?.[column] !== row[column];
    const write = (table: string, allColumns: readonly (keyof Row)[]): Change[] => {
      const written = kept.filter((one) => allColumns.some((column) => differs(one, column)));
      // Most edits change two or three columns, and sending only those spares both sides most of their work.
      const columns = allColumns.filter((column) => written.some((one) => differs(one, column)));
      const values = written.map(({row}) => [row.endpoint, ...columns.map((column) => row[column])]);
      this.#delete(table, removed);
      this.transaction.upsert(table, ['endpoint'], columns, values);
      return written.map(({change}) => change);
    };
    write('muster_last_posts', ['postedMs']);
    return [...removed, ...write('muster_servers', SERVER_COLUMNS)];
  }

  #saveDetails(changes: Change[]): void {
    const differing = changes.filter(({before, after}) => before?.detailsRevision !== after?.detailsRevision);
    const removed = differing.filter(({after}) => !after?.detailsRevision);
    const written = differing.filter(({after}) => after?.detailsRevision);
    this.#delete('muster_details', removed);
    const values = written.map(({endpoint, details = '{}'}) => [endpoint, details]);
    this.transaction.upsert('muster_details', ['endpoint'], ['body'], values);
  }

  #delete(table: string, changes: Change[]): void {
    const endpoints = changes.map(({endpoint}) => endpoint);
    if (endpoints.length > 0) this.transaction.write(`DELETE FROM ${table} WHERE endpoint IN (?)`, endpoints);
  }

  #saveFeedStep(changes: Change[]): void {
    const endpoints = changes.filter(concernsChecker).map(({endpoint}) => endpoint);
    const ids = new Set([...changes.flatMap(touchedEntries), ...changes.flatMap(leftGame)]);
    const {state, now} = this;
    const isNoticeable = ids.size > 0 || state.masters !== this.#stateBefore.masters;
    if (!isNoticeable && endpoints.length === 0) return;

    this.transaction.write(
      'INSERT INTO muster_feed (step, stepMs, previousStepMs, ids, endpoints) VALUES ?',
      [[++state.step, now.nowMs, state.stepMs, [...ids].join(' '), endpoints.join(' ')]],
    );
    state.stepMs = now.nowMs;
    if (isNoticeable) state.revision++;
  }
}

/** The name under which a game is counted, which no site or network can have. */
export function unitOfGame(game = ''): string {
  return `game ${game}`;
}

/** A publisher may never have seen the entry, and so could not tell which game's change files must remove it. */
function leftGame({before, after}: Change): string[] {
  if (!isPublished(before) || before.game === undefined) return [];
  const hasStayed = isPublished(after) && after.game === before.game && after.id === before.id;
  return hasStayed ? [] : [`${before.id},${LEFT_GAME}${before.game}`];
}

/** Whether two states of one server take up the same room in the caps and budgets, as they do after most posts. */
function countsTheSame(one: Server | undefined, other: Server | undefined): boolean {
  if (!one || !other) return false;
  return (
    one.network === other.network && one.game === other.game && extraBytesOf(one) === extraBytesOf(other)
  );
}

/** The IDs for publishers to read again. One that changed only in known fields is followed by them: `ID,Map,Players`. */
function touchedEntries({before, after}: Change): string[] {
  const fields = visibleChange(before, after);
  if (fields === 'any') return [before, after].filter(isPublished).map(({id}) => id);
  return after && fields.length > 0 ? [[after.id, ...fields].join(',')] : [];
}

function concernsChecker({before, after}: Change): boolean {
  if (!isChecked(before) || !isChecked(after)) return isChecked(before) !== isChecked(after);
  if (before.listing.Hostname !== after.listing.Hostname) return true;
  if (Boolean(before.isDescribedByAnswers) !== Boolean(after.isDescribedByAnswers)) return true;
  return before.check !== after.check || (before.lifetime === 'leaving') !== (after.lifetime === 'leaving');
}
