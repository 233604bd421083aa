import type {Socket} from 'node:net';
import {DATABASE_TIMEOUT_MS} from './driver.ts';
import {MysqlConnection, noAnswer, withDeadline} from './mysql-connection.ts';
import type {MysqlTarget} from './mysql-url.ts';

const LONGEST_PAUSE_MS = 30_000;

/** The TCP sockets of this process whose login is under way. */
const unfinished = new Set<Socket>();
// A connection that is reset before the server takes it from its queue is not counted against this host.
process.on('exit', () => {
  for (const socket of unfinished) if (!socket.connecting && !socket.destroyed) socket.resetAndDestroy();
});

/**
 * Logs in to one server. MySQL blocks a host that drops `max_connect_errors` logins in a row, and a server that was
 * frozen finds them all in its queue. So a login that takes too long fails for its caller, but is left to finish.
 */
export class Logins {
  #lateCount = 0;
  #lastStartMs = 0;

  async logIn(target: MysqlTarget): Promise<MysqlConnection> {
    // Each late login holds a socket, so new ones get rarer. They go on, as the address may lead to another server by now.
    const pauseMs = Math.min(LONGEST_PAUSE_MS, 1000 * 2 ** this.#lateCount);
    if (this.#lateCount > 0 && performance.now() - this.#lastStartMs < pauseMs)
      throw noAnswer(DATABASE_TIMEOUT_MS);
    this.#lastStartMs = performance.now();

    const connection = new MysqlConnection(target);
    if (target.files.socketPath === undefined) unfinished.add(connection.socket);
    const login = connection.loggedIn.finally(() => unfinished.delete(connection.socket));
    await withDeadline(login, DATABASE_TIMEOUT_MS, () => void this.#leaveToFinish(connection));
    // The address works again, even if earlier logins still wait for a server that it used to lead to.
    this.#lateCount = 0;
    return connection;
  }

  async #leaveToFinish(connection: MysqlConnection): Promise<void> {
    if (connection.socket.connecting) {
      // The server has not seen this connection.
      unfinished.delete(connection.socket);
      return connection.close();
    }
    connection.socket.unref();
    this.#lateCount++;
    await connection.loggedIn.catch(() => {});
    this.#lateCount = Math.max(0, this.#lateCount - 1);
    connection.close();
  }
}
