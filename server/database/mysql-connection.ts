import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {connect, type Socket} from 'node:net';
import mysql, {type QueryError, type SslOptions} from 'mysql2';
import {type Connection, DATABASE_TIMEOUT_MS, type Statement} from './driver.ts';
import type {MysqlTarget} from './mysql-url.ts';

const KEEP_ALIVE_MS = 30_000;

export class MysqlConnection implements Connection {
  /** We make the socket ourselves, since mysql2's `destroy` only half-closes one, which a frozen server leaves open. */
  readonly socket: Socket;
  /** Settles when the server has accepted or refused the login, however long that takes. */
  readonly loggedIn: Promise<unknown>;
  readonly #client: mysql.Connection;

  constructor(target: MysqlTarget) {
    const {host, port, user, password, database} = target;
    const {socketPath} = target.files;
    const ssl = sslOptions(target);
    this.socket = socketPath
      ? connect(socketPath)
      : connect({host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS});
    this.#client = mysql.createConnection({
      host,
      socketPath,
      user,
      password,
      database,
      ssl,
      // mysql2 tells TLS no host that is an IP address. Node.js then checks the certificate against this property,
      // and without it against "localhost".
      stream: Object.assign(this.socket, {_host: host}),
      connectTimeout: 0,
      multipleStatements: true,
      // Each statement is filled in before they are joined, and the whole must not be searched for placeholders again.
      queryFormat: (sql: string) => sql,
      flags: ['-LOCAL_FILES'],
    });
    this.#client.on('error', () => this.close());
    this.loggedIn = once(this.#client, 'connect');
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  run(statements: Statement[], timeoutMs = DATABASE_TIMEOUT_MS): Promise<unknown[]> {
    const sql = statements.map(([text, ...values]) => mysql.format(text, values)).join(';');
    const answer = new Promise<unknown[]>((resolve, reject) => {
      this.#client.query(sql, (error, results) => {
        if (error) reject(withPlainCause(error));
        else resolve(statements.length === 1 ? [results] : (results as unknown[]));
      });
    });
    return withDeadline(answer, timeoutMs, () => this.close());
  }

  close(): void {
    this.#client.destroy();
    this.socket.destroy();
  }
}

export function withDeadline<Result>(
  work: Promise<Result>,
  timeoutMs: number,
  onLate: () => void,
): Promise<Result> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    late.reject(noAnswer(timeoutMs));
    onLate();
  }, timeoutMs);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}

export function noAnswer(timeoutMs: number): Error {
  return new Error(`no answer within ${timeoutMs / 1000} s`);
}

/** The files are read for each connection, so that renewed certificates need no restart. */
function sslOptions({tlsMode, files}: MysqlTarget): SslOptions | undefined {
  if (tlsMode === 'DISABLED') return undefined;
  const [ca, cert, key] = [files.ca, files.cert, files.key].map((path) => path && readFileSync(path));
  const verifyIdentity = tlsMode === 'VERIFY_IDENTITY';
  return {ca, cert, key, verifyIdentity, rejectUnauthorized: verifyIdentity || tlsMode === 'VERIFY_CA'};
}

/** The server's own message blames a storage engine, and does not say what to change. */
function withPlainCause(error: QueryError): QueryError {
  if (error.code === 'ER_BINLOG_STMT_MODE_AND_ROW_ENGINE')
    error.message =
      "the server has binlog_format=STATEMENT, which cannot record Muster's writes; set it to ROW";
  return error;
}
