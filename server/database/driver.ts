export type Scalar = string | number;

/** SQL and a value for each `?`. A list fills `IN (?)`, and a list of rows fills `VALUES ?`. */
export type Statement = [sql: string, ...values: (Scalar | Scalar[] | Scalar[][])[]];

/** A wait for the database ends after this long, so that a frozen one gets quick refusals. */
export const DATABASE_TIMEOUT_MS = 4000;

export interface Connection {
  /** False once the other side has hung up. */
  readonly isOpen: boolean;
  /** Runs the statements in one round trip, up to the first that fails. Gives each one's rows. */
  run(statements: Statement[]): Promise<unknown[]>;
  /** Ends the connection at once, which rolls back whatever it had begun. */
  close(): void;
}

/** Everything in which MySQL and the embedded store differ. */
export interface Driver {
  /** Names the database to people, with no password. */
  readonly description: string;
  readonly nowMs: string;
  readonly beginRead: Statement[];
  readonly beginWrite: Statement[];
  readonly forUpdate: string;
  /** The end of an INSERT that updates `columns` where `key` exists. */
  onConflict(key: string, columns: readonly string[]): string;
  isMissingTable(error: unknown): boolean;
  /** Whether a transaction lost against another one, and can simply be run again. */
  isConflict(error: unknown): boolean;
  connect(): Promise<Connection>;
}
