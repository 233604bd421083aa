import {mkdirSync, realpathSync} from 'node:fs';
import {open} from 'node:fs/promises';
import {dirname} from 'node:path';
import type {DatabaseSync, StatementSync} from 'node:sqlite';
import {setTimeout as sleep} from 'node:timers/promises';
import {messageOf} from '../../common/errors.ts';
import {type Connection, DATABASE_TIMEOUT_MS, type Driver, type Scalar, type Statement} from './driver.ts';

/** SQLITE_TOOBIG, SQLITE_CONSTRAINT (which a trigger's RAISE gives too) and SQLITE_MISMATCH. */
const REJECTION_CODES = [18, 19, 20];

export function sqliteDriver(path: string): Driver {
  return {
    description: `the embedded store ${path}`,
    nowMs: "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
    beginRead: [['BEGIN']],
    beginWrite: [['BEGIN IMMEDIATE']],
    forUpdate: '',
    onConflict: (key, columns) =>
      `ON CONFLICT (${key}) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join(', ')}`,
    selectColumns: `SELECT tables.name AS tableName, columns.name AS columnName
      FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'`,
    lockSchema: ['BEGIN IMMEDIATE'],
    unlockSchema: ['COMMIT'],
    renameTables: (renames) => renames.map(([from, to]) => [`ALTER TABLE ${from} RENAME TO ${to}`]),
    isDenied: () => false,
    isConflict: () => false,
    // The low byte of an extended result code is the primary one.
    isRejection: (error) => REJECTION_CODES.includes(((error as {errcode?: number}).errcode ?? 0) & 0xff),
    async connect() {
      mkdirSync(dirname(path), {recursive: true});
      const connection = new SqliteConnection(path);
      await connection.run([
        ['PRAGMA journal_mode = WAL'],
        // The connection flushes each commit itself.
        ['PRAGMA synchronous = NORMAL'],
        [`PRAGMA journal_size_limit = ${64 * 2 ** 20}`],
      ]);
      return connection;
    },
  };
}

class SqliteConnection implements Connection {
  isOpen = true;
  readonly #database: DatabaseSync;
  readonly #prepared = new Map<string, StatementSync>();
  readonly #logPath: string;
  #isInTransaction = false;
  #flushedChanges = 0;

  constructor(path: string) {
    this.#database = new (loadSqlite().DatabaseSync)(path);
    this.#logPath = `${realpathSync(path)}-wal`;
  }

  async run(statements: Statement[], timeoutMs = DATABASE_TIMEOUT_MS): Promise<unknown[]> {
    const deadlineMs = performance.now() + timeoutMs;
    const results: unknown[] = [];
    for (const statement of statements) {
      // SQLite's own busy timeout would block the event loop.
      for (;;) {
        try {
          results.push(this.#execute(statement));
          break;
        } catch (error) {
          if (messageOf(error) !== 'database is locked' || performance.now() > deadlineMs) throw error;
          await sleep(1);
        }
      }
      if (/^(BEGIN|COMMIT|ROLLBACK)/.test(statement[0]))
        this.#isInTransaction = statement[0].startsWith('BEGIN');
    }
    if (!this.#isInTransaction) await this.#flush();
    return results;
  }

  close(): void {
    if (this.isOpen) this.#database.close();
    this.isOpen = false;
  }

  /**
   * Waits until what this connection committed is on the disk. SQLite would do that while it holds the write lock and
   * blocks the event loop, so that on a slow disk each process would keep the others waiting until they time out.
   */
  async #flush(): Promise<void> {
    const {changes} = this.#prepare('SELECT total_changes() AS changes').get() as {changes: number};
    if (changes === this.#flushedChanges) return;
    this.#flushedChanges = changes;
    // Closing a file drops the whole process's locks on it, which is safe here since SQLite takes none on its log.
    const log = await open(this.#logPath, 'r+');
    try {
      await log.datasync();
    } finally {
      await log.close();
    }
  }

  #execute([sql, ...values]: Statement): unknown {
    if (!sql.includes('VALUES ?')) {
      const statement = this.#prepare(sql.replaceAll('IN (?)', 'IN (SELECT value FROM json_each(?))'));
      return statement.all(...values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value)));
    }
    const rows = values[0] as Scalar[][];
    const statement = this.#prepare(sql.replace('VALUES ?', `VALUES (${rows[0]?.map(() => '?').join()})`));
    for (const row of rows) statement.run(...row);
    return [];
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#prepared.get(sql) ?? this.#database.prepare(sql);
    this.#prepared.set(sql, statement);
    return statement;
  }
}

/** Loading the module prints an ExperimentalWarning, about which users can do nothing. */
export function loadSqlite(): typeof import('node:sqlite') {
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule('node:sqlite');
  } finally {
    process.emitWarning = emitWarning;
  }
}
