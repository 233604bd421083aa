export type Scalar = string | number;

/** SQL and a value for each `?`. A list fills `IN (?)`, and a list of rows fills `VALUES ?`. */
export type Statement = [sql: string, ...values: (Scalar | Scalar[] | Scalar[][])[]];

/** Every wait for the database ends after this long, so that posts are refused quickly while it is frozen. */
export const DATABASE_TIMEOUT_MS = 4000;

export interface Connection {
  /** False once either side has closed the connection. */
  readonly isOpen: boolean;
  /** Runs the statements in one round trip, up to the first that fails. Gives each one's rows. */
  run(statements: Statement[], timeoutMs?: number): Promise<unknown[]>;
  /** Ends the connection at once, which rolls back whatever it had begun. */
  close(): void;
}

/** Everything in which MySQL and the embedded store differ. */
export interface Driver {
  /** Names the database in messages. It never holds the password. */
  readonly description: string;
  /** An SQL expression for the database's clock, in Unix milliseconds. */
  readonly nowMs: string;
  readonly beginRead: Statement[];
  readonly beginWrite: Statement[];
  readonly forUpdate: string;
  /** The end of an INSERT that updates `columns` where `key` exists. */
  onConflict(key: string, columns: readonly string[]): string;
  /** Selects `tableName` and `columnName` for every column of every table. */
  readonly selectColumns: string;
  /** Waits until no other connection migrates. Closing the connection releases the lock too. */
  readonly lockSchema: Statement;
  readonly unlockSchema: Statement;
  /** Under `lockSchema`, other connections see either all of these renames or none. */
  renameTables(renames: [from: string, to: string][]): Statement[];
  /** Whether the account lacks a grant that the statement needs. */
  isDenied(error: unknown): boolean;
  /** Whether a transaction lost against another one, and can simply be run again. */
  isConflict(error: unknown): boolean;
  /** Whether the database works, and rejected a statement for the values in it. */
  isRejection(error: unknown): boolean;
  connect(): Promise<Connection>;
}
