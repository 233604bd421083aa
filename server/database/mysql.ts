import {once} from 'node:events';
import {connect, type Socket} from 'node:net';
import mysql, {type ConnectionOptions, type QueryError} from 'mysql2';
import {codeOf} from '../../common/errors.ts';
import {type Connection, DATABASE_TIMEOUT_MS, type Driver, type Statement} from './driver.ts';

const SESSION_SETUP: Statement[] = [
  // The server's own mode may hold NO_BACKSLASH_ESCAPES, under which mysql2's quoting is unsafe.
  ["SET NAMES utf8mb4, sql_mode = 'STRICT_ALL_TABLES', time_zone = '+00:00', autocommit = 1"],
  // A process that freezes or is cut off must not hold the state row's lock for long.
  ['SET wait_timeout = 10, innodb_lock_wait_timeout = 5'],
  ['SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED'],
];

/** The SQLSTATE classes of a bad value, a broken constraint and a trigger's own error. */
const REJECTION_STATES = /^(22|23|45)/;
/** The rejections that come with another SQLSTATE. */
const REJECTION_CODES = new Set<unknown>([
  'ER_SIGNAL_EXCEPTION',
  'ER_CHECK_CONSTRAINT_VIOLATED',
  'ER_TRUNCATED_WRONG_VALUE_FOR_FIELD',
  'ER_INVALID_CHARACTER_STRING',
  'ER_NET_PACKET_TOO_LARGE',
  'WARN_DATA_TRUNCATED',
]);

export function mysqlDriver(url: URL): Driver {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = Number(url.port || 3306);
  const socketPath = url.searchParams.get('socketPath');
  return {
    description: `the database ${url.pathname.slice(1)} at ${socketPath ?? `${url.hostname}:${port}`}`,
    nowMs: 'CAST(UNIX_TIMESTAMP(NOW(3)) * 1000 AS SIGNED)',
    beginRead: [['SET TRANSACTION ISOLATION LEVEL REPEATABLE READ'], ['BEGIN']],
    beginWrite: [['BEGIN']],
    forUpdate: 'FOR UPDATE',
    onConflict: (_key, columns) =>
      `ON DUPLICATE KEY UPDATE ${columns.map((column) => `${column} = VALUES(${column})`).join(', ')}`,
    selectColumns: `SELECT table_name AS tableName, column_name AS columnName
      FROM information_schema.columns WHERE table_schema = DATABASE()`,
    // A lock's name holds for the whole server, and has at most 64 characters. Our own timeout ends the wait.
    lockSchema: ["SELECT GET_LOCK(LEFT(CONCAT('muster ', DATABASE()), 64), 86400)"],
    unlockSchema: ["SELECT RELEASE_LOCK(LEFT(CONCAT('muster ', DATABASE()), 64))"],
    renameTables: (renames) => [[`RENAME TABLE ${renames.map((names) => names.join(' TO ')).join()}`]],
    isDenied: (error) => codeOf(error) === 'ER_TABLEACCESS_DENIED_ERROR',
    isConflict: (error) => codeOf(error) === 'ER_LOCK_DEADLOCK',
    isRejection: (error) =>
      REJECTION_CODES.has(codeOf(error)) || REJECTION_STATES.test((error as QueryError).sqlState ?? ''),
    async connect() {
      const socket = socketPath ? connect(socketPath) : connect({host, port, noDelay: true});
      const connection = new MysqlConnection(socket, {uri: url.href, host});
      await connection.start();
      return connection;
    },
  };
}

class MysqlConnection implements Connection {
  // mysql2's own `destroy` only half-closes, which leaks a socket for each try at a frozen server.
  readonly #socket: Socket;
  readonly #client: mysql.Connection;

  constructor(socket: Socket, options: ConnectionOptions) {
    this.#socket = socket;
    this.#client = mysql.createConnection({
      ...options,
      stream: socket,
      multipleStatements: true,
      flags: ['-LOCAL_FILES'],
    });
    this.#client.on('error', () => this.close());
  }

  get isOpen(): boolean {
    return this.#socket.writable;
  }

  async start(): Promise<void> {
    await this.#withDeadline(once(this.#client, 'connect'), DATABASE_TIMEOUT_MS);
    await this.run(SESSION_SETUP);
  }

  run(statements: Statement[], timeoutMs = DATABASE_TIMEOUT_MS): Promise<unknown[]> {
    const sql = statements.map(([text, ...values]) => mysql.format(text, values)).join(';');
    return this.#withDeadline(
      new Promise((resolve, reject) => {
        this.#client.query(sql, (error, results) => {
          if (error) reject(error);
          else resolve(statements.length === 1 ? [results] : (results as unknown[]));
        });
      }),
      timeoutMs,
    );
  }

  close(): void {
    this.#client.destroy();
    this.#socket.destroy();
  }

  #withDeadline<Result>(work: Promise<Result>, timeoutMs: number): Promise<Result> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(new Error(`no answer within ${timeoutMs / 1000} s`));
        this.close();
      }, timeoutMs);
      work
        .then(resolve, reject)
        .finally(() => clearTimeout(timer))
        .catch(reject);
    });
  }
}
