import type {Scalar, Statement} from '../database/driver.ts';
import type {Transaction} from '../database/session.ts';
import {
  CHANGING_COLUMNS,
  concernsChecker,
  FIXED_COLUMNS,
  isListed,
  looksDifferent,
  SELECT_SERVERS,
  type ServerRow,
} from './rows.ts';
import {onlyState, selectState, type State, STATE_COLUMNS} from './state.ts';

const ALL_COLUMNS = ['endpoint', ...CHANGING_COLUMNS, ...FIXED_COLUMNS] as const;

/**
 * One transaction's changes to the servers. Callers load rows, then put and remove them in memory; `save`
 * works out the statements, and what the feed has to say. Every change to a server goes through here.
 */
export class Edit {
  readonly transaction: Transaction;
  /** Callers may change it too. */
  readonly state: State;
  readonly #stateBefore: State;
  readonly #before = new Map<string, ServerRow | undefined>();
  readonly #after = new Map<string, ServerRow | undefined>();
  readonly #details = new Map<string, string>();
  readonly #growth = new Map<string, number>();

  private constructor(transaction: Transaction, state: State) {
    this.transaction = transaction;
    this.state = {...state};
    this.#stateBefore = state;
  }

  /** Takes the lock, and loads the rows of `endpoints` in the same round trip. */
  static async begin(transaction: Transaction, endpoints: string[]): Promise<Edit> {
    const lock: Statement = [`${selectState(transaction.driver)} ${transaction.driver.forUpdate}`];
    const [states, rows] = await transaction.readAll<[State[], ServerRow[]]>(lock, selectRows(endpoints));
    const edit = new Edit(transaction, onlyState(states));
    edit.#remember(endpoints, rows);
    return edit;
  }

  /** The step that this edit will take in the feed. */
  get step(): number {
    return this.#stateBefore.step + 1;
  }

  async load(endpoints: string[]): Promise<void> {
    const unknown = endpoints.filter((endpoint) => !this.#before.has(endpoint));
    if (unknown.length > 0) this.#remember(unknown, await this.transaction.read(...selectRows(unknown)));
  }

  get(endpoint: string): ServerRow | undefined {
    return (this.#after.has(endpoint) ? this.#after : this.#before).get(endpoint);
  }

  /** `details` is needed whenever `detailsRevision` is new. */
  put(row: ServerRow, details?: string): void {
    if (!this.get(row.endpoint)) this.#count(row, 1);
    this.#after.set(row.endpoint, row);
    if (details !== undefined) this.#details.set(row.endpoint, details);
  }

  remove(endpoint: string): void {
    const row = this.get(endpoint);
    if (row) this.#count(row, -1);
    this.#after.set(endpoint, undefined);
  }

  /** How many more rows a site or network has than before the edit. */
  growth(siteOrNetwork: string): number {
    return this.#growth.get(siteOrNetwork) ?? 0;
  }

  save(): void {
    this.#saveServers();
    this.#saveDetails();
    this.#saveStep();
    const changed = STATE_COLUMNS.filter((column) => this.state[column] !== this.#stateBefore[column]);
    if (changed.length === 0) return;
    const assignments = changed.map((column) => `${column} = ?`).join();
    const values = changed.map((column) => this.state[column]);
    this.transaction.write(`UPDATE muster_state SET ${assignments} WHERE one = 1`, ...values);
  }

  #remember(endpoints: string[], rows: ServerRow[]): void {
    for (const endpoint of endpoints) this.#before.set(endpoint, undefined);
    for (const row of rows) this.#before.set(row.endpoint, row);
  }

  #count({site, network}: ServerRow, change: number): void {
    this.state.serverCount += change;
    for (const name of new Set([site, network])) this.#growth.set(name, this.growth(name) + change);
  }

  #saveServers(): void {
    const removed: string[] = [];
    const onlySeen: string[] = [];
    const rewritten: Scalar[][] = [];
    for (const [endpoint, after] of this.#after) {
      const before = this.#before.get(endpoint);
      if (!after) {
        if (before) removed.push(endpoint);
      } else if (
        !before ||
        CHANGING_COLUMNS.some((name) => name !== 'seenMs' && before[name] !== after[name])
      ) {
        rewritten.push(ALL_COLUMNS.map((column) => after[column]));
      } else if (after.seenMs !== before.seenMs) {
        onlySeen.push(endpoint);
      }
    }
    const {transaction, state} = this;
    if (removed.length > 0) transaction.write('DELETE FROM muster_servers WHERE endpoint IN (?)', removed);
    if (onlySeen.length > 0) {
      transaction.write('UPDATE muster_servers SET seenMs = ? WHERE endpoint IN (?)', state.nowMs, onlySeen);
    }
    transaction.upsert('muster_servers', ['endpoint'], CHANGING_COLUMNS, rewritten, FIXED_COLUMNS);
  }

  #saveDetails(): void {
    const removed: string[] = [];
    const rewritten: Scalar[][] = [];
    for (const [endpoint, after] of this.#after) {
      const before = this.#before.get(endpoint);
      if (before?.detailsRevision === after?.detailsRevision) continue;
      if (after?.detailsRevision) rewritten.push([endpoint, this.#details.get(endpoint) ?? '{}']);
      else if (before?.detailsRevision) removed.push(endpoint);
    }
    if (removed.length > 0)
      this.transaction.write('DELETE FROM muster_details WHERE endpoint IN (?)', removed);
    this.transaction.upsert('muster_details', ['endpoint'], ['body'], rewritten);
  }

  #saveStep(): void {
    const ids = new Set<string>();
    const endpoints: string[] = [];
    for (const [endpoint, after] of this.#after) {
      const before = this.#before.get(endpoint);
      if (concernsChecker(before, after)) endpoints.push(endpoint);
      if (!looksDifferent(before, after)) continue;
      if (isListed(before)) ids.add(before.id);
      if (isListed(after)) ids.add(after.id);
    }
    const {state} = this;
    const noticeable = ids.size > 0 || state.masters !== this.#stateBefore.masters;
    if (!noticeable && endpoints.length === 0) return;

    const row = [this.step, state.nowMs, state.stepMs, [...ids].join(' '), endpoints.join(' ')];
    this.transaction.write(
      'INSERT INTO muster_feed (step, stepMs, previousStepMs, ids, endpoints) VALUES ?',
      [row],
    );
    state.step = this.step;
    state.stepMs = state.nowMs;
    if (noticeable) state.revision++;
  }
}

function selectRows(endpoints: string[]): Statement {
  // MySQL has no empty list.
  return [`${SELECT_SERVERS} WHERE endpoint IN (?)`, endpoints.length > 0 ? endpoints : ['']];
}
