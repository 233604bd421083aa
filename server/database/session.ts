import {setTimeout as sleep} from 'node:timers/promises';
import {messageOf, MusterError} from '../../common/errors.ts';
import type {Connection, Driver, Scalar, Statement} from './driver.ts';

const MAX_CONFLICTS = 10;

/** Statements wait here for the next read or the commit, and share its round trip. */
export class Transaction {
  readonly driver: Driver;
  readonly #connection: Connection;
  #waiting: Statement[];

  constructor(driver: Driver, connection: Connection, begin: Statement[]) {
    this.driver = driver;
    this.#connection = connection;
    this.#waiting = [...begin];
  }

  async read<Row>(...statement: Statement): Promise<Row[]> {
    const [rows] = await this.readAll<[Row[]]>(statement);
    return rows;
  }

  async readAll<Results extends unknown[][]>(...statements: Statement[]): Promise<Results> {
    const results = await this.#connection.run([...this.#waiting.splice(0), ...statements]);
    return results.slice(-statements.length) as Results;
  }

  write(...statement: Statement): void {
    this.#waiting.push(statement);
  }

  /** Inserts rows, or updates their `changing` columns where the `key` columns exist. */
  upsert(
    table: string,
    key: readonly string[],
    changing: readonly string[],
    rows: Scalar[][],
    fixed: readonly string[] = [],
  ): void {
    if (rows.length === 0) return;
    const columns = [...key, ...changing, ...fixed].join();
    this.write(
      `INSERT INTO ${table} (${columns}) VALUES ? ${this.driver.onConflict(key.join(), changing)}`,
      rows,
    );
  }
}

/** One connection, used by one task at a time, and made anew after any failure. */
export class Session {
  readonly driver: Driver;
  readonly #prepare: (connection: Connection) => Promise<void>;
  #connection: Connection | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #lastFailure: MusterError | undefined;

  /** `prepare` runs on each new connection. */
  constructor(driver: Driver, prepare: (connection: Connection) => Promise<void>) {
    this.driver = driver;
    this.#prepare = prepare;
  }

  query<Row>(...statement: Statement): Promise<Row[]> {
    return this.#inTurn(async (connection) => (await connection.run([statement]))[0] as Row[]);
  }

  /** Everything that `work` reads is of one moment. */
  snapshot<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.#inTurn((connection) => this.#transact(connection, this.driver.beginRead, work));
  }

  /** Resolves after the commit. `work` runs again when it loses a conflict, as it can on a Galera cluster. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result> | Result): Promise<Result> {
    return this.#inTurn(async (connection) => {
      for (let conflicts = 1; ; conflicts++) {
        try {
          return await this.#transact(connection, this.driver.beginWrite, work);
        } catch (error) {
          if (!this.driver.isConflict(error) || conflicts === MAX_CONFLICTS) throw error;
          await connection.run([['ROLLBACK']]);
          await sleep(Math.random() * 5 * conflicts);
        }
      }
    });
  }

  async close(): Promise<void> {
    await this.#turn;
    this.#disconnect();
  }

  async #transact<Result>(
    connection: Connection,
    begin: Statement[],
    work: (transaction: Transaction) => Promise<Result> | Result,
  ): Promise<Result> {
    const transaction = new Transaction(this.driver, connection, begin);
    const result = await work(transaction);
    await transaction.read('COMMIT');
    return result;
  }

  #inTurn<Result>(task: (connection: Connection) => Promise<Result>): Promise<Result> {
    const knownFailure = this.#lastFailure;
    const result = this.#turn.then(async () => {
      // Whoever queued behind a failure shares it, instead of waiting out a timeout of their own.
      if (this.#lastFailure && this.#lastFailure !== knownFailure) throw this.#lastFailure;
      try {
        return await task(this.#connection?.isOpen ? this.#connection : await this.#connect());
      } catch (error) {
        this.#disconnect();
        this.#lastFailure = error instanceof MusterError ? error : this.#explain(error);
        throw this.#lastFailure;
      }
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  async #connect(): Promise<Connection> {
    this.#disconnect();
    const connection = await this.driver.connect();
    this.#connection = connection;
    await this.#prepare(connection);
    return connection;
  }

  #disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  #explain(cause: unknown): MusterError {
    return new MusterError('database', `cannot use ${this.driver.description}: ${messageOf(cause)}`, {cause});
  }
}
