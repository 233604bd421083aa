import type {QueryError} from 'mysql2';
import {codeOf} from '../../common/errors.ts';
import type {Driver, Statement} from './driver.ts';
import {Logins} from './mysql-logins.ts';
import {readMysqlUrl} from './mysql-url.ts';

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

/** Paths in the URL start from `directory`. */
export function mysqlDriver(url: URL, directory = '.'): Driver {
  const target = readMysqlUrl(url, directory);
  const logins = new Logins();
  return {
    description: `the database ${target.database} at ${target.files.socketPath ?? `${url.hostname}:${target.port}`}`,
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
      const connection = await logins.logIn(target).catch((error: unknown) => {
        if (target.tlsMode !== 'PREFERRED' || codeOf(error) !== 'HANDSHAKE_NO_SSL_SUPPORT') throw error;
        return logins.logIn({...target, tlsMode: 'DISABLED'});
      });
      await connection.run(SESSION_SETUP).catch((error: unknown) => {
        connection.close();
        throw error;
      });
      return connection;
    },
  };
}
