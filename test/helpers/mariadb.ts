import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import mysql from 'mysql2/promise';
import {findProgram} from '../../scripts/find-program.js';
import {start} from './process.ts';
import {freePort, scratchDirectory} from './scratch.ts';
import {shared} from './shared.ts';
import {until} from './wait.ts';

/**
 * A private MariaDB. Without grant tables it starts on an empty folder, in well under a second. `hasAccounts` makes
 * them, and gives the account of each new database only the four documented grants.
 */
export async function startMariaDB(t, {flags = [], parent, hasAccounts = false} = {}) {
  const folder = scratchDirectory(parent);
  const port = await freePort();
  const socket = join(folder, 'socket');
  mkdirSync(join(folder, 'data'));
  const args = [
    '--no-defaults',
    `--datadir=${join(folder, 'data')}`,
    `--socket=${socket}`,
    `--tmpdir=${folder}`,
    `--port=${port}`,
    '--bind-address=127.0.0.1',
    ...(hasAccounts ? [] : ['--skip-grant-tables']),
    '--skip-name-resolve',
    '--innodb-log-file-size=32M',
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
    ...flags,
  ];
  let databases = 0;
  const server = {
    port,
    socket,
    program: undefined,
    async start() {
      server.program = start({teardown() {}}, findProgram('mariadbd'), args);
      await until(() => server.query('SELECT 1'), 'MariaDB to start', 60_000);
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
      if (hasAccounts) {
        await server.query(`CREATE USER IF NOT EXISTS muster@'127.0.0.1' IDENTIFIED BY 'hunter2';
          GRANT SELECT, INSERT, UPDATE, DELETE ON ${name}.* TO muster@'127.0.0.1'`);
      }
      return `mysql://muster:hunter2@127.0.0.1:${port}/${name}`;
    },
  };
  t.teardown(() => server.program && server.kill());
  // InnoDB's new files survive a kill only after their first clean shutdown.
  const [program, ...setup] = hasAccounts
    ? ['mariadb-install-db', '--auth-root-authentication-method=normal', '--skip-test-db']
    : ['mariadbd', '--bootstrap'];
  await start(t, findProgram(program), [...args, ...setup], {stdio: 'ignore'}).ended;
  await server.start();
  return server;
}

/** One MariaDB for all the tests of a file. Returns the function that makes each its own database. */
export function shareMariaDB(test) {
  const server = shared(test, startMariaDB);
  return async () => (await server()).newDatabase();
}
