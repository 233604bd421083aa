import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import mysql from 'mysql2/promise';
import {findProgram} from '../../scripts/find-program.js';
import {start} from './process.ts';
import {freePort, scratchDirectory} from './scratch.ts';
import {shared} from './shared.ts';
import {until} from './wait.ts';

/** A private MariaDB. Without grant tables it starts on an empty folder, in well under a second. */
export async function startMariaDB(t, {flags = [], parent} = {}) {
  const folder = scratchDirectory(parent);
  const port = await freePort();
  mkdirSync(join(folder, 'data'));
  const args = [
    '--no-defaults',
    `--datadir=${join(folder, 'data')}`,
    `--socket=${join(folder, 'socket')}`,
    `--tmpdir=${folder}`,
    `--port=${port}`,
    '--bind-address=127.0.0.1',
    '--skip-grant-tables',
    '--skip-name-resolve',
    '--innodb-log-file-size=32M',
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
    ...flags,
  ];
  let databases = 0;
  const server = {
    port,
    program: undefined,
    async start() {
      server.program = start({teardown() {}}, findProgram('mariadbd'), args);
      await until(() => server.query('SELECT 1'), 'MariaDB to start', 60_000);
    },
    kill: () => server.program.stop('SIGKILL'),
    async query(sql, database) {
      const connection = await mysql.createConnection({
        host: '127.0.0.1',
        port,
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
      return `mysql://muster:hunter2@127.0.0.1:${port}/${name}`;
    },
  };
  t.teardown(() => server.program && server.kill());
  // InnoDB's new files survive a kill only after their first clean shutdown.
  await start(t, findProgram('mariadbd'), [...args, '--bootstrap'], {stdio: 'ignore'}).ended;
  await server.start();
  return server;
}

/** One MariaDB for all the tests of a file. Returns the function that makes each its own database. */
export function shareMariaDB(test) {
  const server = shared(test, startMariaDB);
  return async () => (await server()).newDatabase();
}
