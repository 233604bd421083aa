import {setTimeout as sleep} from 'node:timers/promises';
import {causeOf, connectTo, isOutage} from './connect.ts';
import type {Connection, Driver, Scalar, Statement} from './driver.ts';

const MAX_CONFLICTS = 10;

/** Writes are held back until the next read or the commit, and are sent with it in one round trip. */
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

/**
 * One connection, which runs one task at a time and is made anew after an outage. A task fails with one of the
 * errors of `connectTo`, or with whatever its own code threw.
 */
export class Session {
  readonly driver: Driver;
  readonly #prepare: (connection: Connection) => Promise<void>;
  #connection: Connection | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #lastOutage: Error | undefined;

  /** `prepare` runs on each new connection. */
  constructor(driver: Driver, prepare: (connection: Connection) => Promise<void>) {
    this.driver = driver;
    this.#prepare = prepare;
  }

  /** Runs `task` when those before it have ended. */
  use<Result>(task: (connection: Connection) => Promise<Result>): Promise<Result> {
    const knownOutage = this.#lastOutage;
    const result = this.#turn.then(async () => {
      // A task that was queued when the database failed gets the same error, and not a timeout of its own.
      if (this.#lastOutage && this.#lastOutage !== knownOutage) throw this.#lastOutage;
      try {
        if (this.#connection?.isOpen) return await task(this.#connection);
        // On a Galera cluster, a process that creates a table aborts the statements of those that start with it.
        return await task(await this.#retryConflicts(() => this.#connect()));
      } catch (error) {
        if (isOutage(error)) {
          this.#lastOutage = error;
          this.#disconnect();
        }
        throw error;
      }
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  query<Row>(...statement: Statement): Promise<Row[]> {
    return this.use(async (connection) => (await connection.run([statement]))[0] as Row[]);
  }

  /** Everything that `work` reads shows the database as it was at one moment. */
  snapshot<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.use((connection) => this.#transact(connection, this.driver.beginRead, work));
  }

  /** Resolves after the commit. `work` runs again when it loses a conflict, as it can on a Galera cluster. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result> | Result): Promise<Result> {
    return this.use((connection) =>
      this.#retryConflicts(() => this.#transact(connection, this.driver.beginWrite, work)),
    );
  }

  async close(): Promise<void> {
    await this.#turn;
    this.#disconnect();
  }

  async #retryConflicts<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (let conflicts = 1; ; conflicts++) {
      try {
        return await attempt();
      } catch (error) {
        if (!this.driver.isConflict(causeOf(error)) || conflicts === MAX_CONFLICTS) throw error;
        await sleep(Math.random() * 5 * conflicts);
      }
    }
  }

  async #transact<Result>(
    connection: Connection,
    begin: Statement[],
    work: (transaction: Transaction) => Promise<Result> | Result,
  ): Promise<Result> {
    const transaction = new Transaction(this.driver, connection, begin);
    try {
      const result = await work(transaction);
      await transaction.read('COMMIT');
      return result;
    } catch (error) {
      // After an outage, a rollback would only wait out another timeout. Closing the connection rolls back too.
      if (isOutage(error) && !this.driver.isConflict(causeOf(error))) throw error;
      await connection.run([['ROLLBACK']]).catch(() => connection.close());
      throw error;
    }
  }

  async #connect(): Promise<Connection> {
    this.#disconnect();
    const connection = await connectTo(this.driver);
    try {
      await this.#prepare(connection);
    } catch (error) {
      connection.close();
      throw error;
    }
    this.#connection = connection;
    return connection;
  }

  #disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }
}
