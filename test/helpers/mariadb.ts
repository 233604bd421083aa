import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import mysql from 'mysql2/promise';
import {findProgram} from '../../scripts/find-program.js';
import {outsideCommand} from '../../scripts/outside-programs.js';
import {start} from './process.ts';
import {freePort, scratchDirectory} from './scratch.ts';
import {shared} from './shared.ts';
import {until} from './wait.ts';

/** `npm run test:outside` puts MySQL in MariaDB's place. */
export const DATABASE_SERVER = process.env.TEST_DATABASE_SERVER ?? 'MariaDB';

/** For each server: the commands that fill an empty data folder and that serve it, given the options they share. */
const COMMANDS = {
  MariaDB(options, hasAccounts) {
    // Without grant tables, MariaDB starts on an empty folder in well under a second.
    const own = [...options, '--innodb-log-file-size=32M', ...(hasAccounts ? [] : ['--skip-grant-tables'])];
    const serve = [findProgram('mariadbd'), ...own];
    const accounts = ['--auth-root-authentication-method=normal', '--skip-test-db'];
    // InnoDB's new files survive a kill only after their first clean shutdown, which the bootstrap gives them.
    const setUp = hasAccounts
      ? [findProgram('mariadb-install-db'), ...own, ...accounts]
      : [...serve, '--bootstrap'];
    return {setUp, serve};
  },
  MySQL(options) {
    const serve = [...outsideCommand('mysqld'), ...options, '--secure-file-priv=NULL', '--loose-mysqlx=OFF'];
    return {setUp: [...serve, '--initialize-insecure'], serve};
  },
};

/**
 * A private database server. With `hasAccounts`, the account of each new database has only the four documented
 * privileges. A `remote` server runs on `remote.machine`, a network namespace, and knows `remote.client`, an address,
 * by name: it counts failed logins only against the hosts that it can look up.
 */
export async function startMariaDB(t, {flags = [], parent, hasAccounts = false, remote} = {}) {
  const folder = scratchDirectory(parent);
  const port = await freePort();
  const socket = join(folder, 'socket');
  mkdirSync(join(folder, 'data'));
  const options = [
    '--no-defaults',
    `--datadir=${join(folder, 'data')}`,
    `--socket=${socket}`,
    `--tmpdir=${folder}`,
    `--port=${port}`,
    '--bind-address=127.0.0.1',
    ...(remote ? [] : ['--skip-name-resolve']),
    ...(remote || process.getuid?.() === 0 ? ['--user=root'] : []),
    ...flags,
  ];
  const {setUp, serve} = COMMANDS[DATABASE_SERVER](options, hasAccounts);
  function launch(owner, command) {
    if (!remote) return start(owner, command[0], command.slice(1));
    const hosts = join(folder, 'hosts');
    writeFileSync(hosts, `127.0.0.1 localhost\n${remote.client} client.test\n`);
    const withHosts = ['unshare', '--mount', 'sh', '-c', 'mount --bind "$0" /etc/hosts && exec "$@"', hosts];
    return remote.machine.start(...withHosts, ...command);
  }
  let databases = 0;
  const server = {
    port,
    socket,
    program: undefined,
    async start() {
      server.program = launch({teardown() {}}, serve);
      await until(() => server.query('SELECT 1'), `${DATABASE_SERVER} to start`, 60_000);
    },
    kill: () => server.program.stop('SIGKILL'),
    async query(sql, database) {
      const connection = await mysql.createConnection({
        socketPath: socket,
        user: 'root',
        database,
        multipleStatements: true,
      });
      try {
        return (await connection.query(sql))[0];
      } finally {
        connection.destroy();
      }
    },
    /** Returns the URL of a new, empty database. */
    async newDatabase() {
      const name = `muster${++databases}`;
      await server.query(`CREATE DATABASE ${name}`);
      if (hasAccounts || DATABASE_SERVER === 'MySQL') {
        const privileges = hasAccounts ? `SELECT, INSERT, UPDATE, DELETE ON ${name}.*` : 'ALL ON *.*';
        await server.query(`CREATE USER IF NOT EXISTS muster@'127.0.0.1' IDENTIFIED BY 'hunter2';
          GRANT ${privileges} TO muster@'127.0.0.1'`);
      }
      return `mysql://muster:hunter2@127.0.0.1:${port}/${name}`;
    },
  };
  t.teardown(() => server.program && server.kill());
  const settingUp = launch(t, setUp);
  settingUp.child.stdin.end();
  await settingUp.ended;
  await server.start();
  return server;
}

/** One server for all the tests of a file. Returns the function that makes each its own database. */
export function shareMariaDB(test) {
  const server = shared(test, startMariaDB);
  return async () => (await server()).newDatabase();
}
