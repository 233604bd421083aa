import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import mysql from 'mysql2/promise';
import {findProgram} from '../../scripts/find-program.js';
import {start} from '../../test/helpers/process.ts';
import {scratchDirectory} from '../../test/helpers/scratch.ts';
import {until} from '../../test/helpers/wait.ts';
import {addHost, clockOf, run} from './sandbox.ts';

export const DATABASE_URL = 'mysql://muster:drill@127.0.0.1:3306/muster';
export const NODE_ADDRESSES = '10.77.0.11-10.77.0.13';

const CLOCKS = [
  ['Asia/Kathmandu', 0],
  ['America/St_Johns', -11],
  ['Australia/Eucla', 17],
];
const SETUP = `
  CREATE DATABASE muster;
  CREATE USER muster@'10.77.0.%' IDENTIFIED BY 'drill';
  GRANT SELECT, INSERT, UPDATE, DELETE, CREATE ON muster.* TO muster@'10.77.0.%';
  CREATE USER haproxy@'10.77.0.%'`;
const JOIN_TIMEOUT_MS = 120_000;

/** Three Galera nodes, each on a host and a clock of its own, behind haproxy. */
export async function startGalera(t, keepLog) {
  const nodes = CLOCKS.map((clock, index) => prepareNode(t, index + 1, clockOf(...clock), keepLog));
  const [first, ...others] = nodes;
  run('mariadb-install-db', '--no-defaults', '--user=mysql', `--datadir=${first.data}`, '--skip-test-db');
  await first.start('--wsrep-new-cluster');
  await first.query(SETUP);
  for (const node of others) await node.start();

  const proxy = {
    async start() {
      const config = fileURLToPath(new URL('haproxy.cfg', import.meta.url));
      proxy.program = keepLog('haproxy', start(t, findProgram('haproxy'), ['-db', '-f', config]));
      await writer();
    },
  };
  async function writer() {
    const ask = () => queryOnce({uri: DATABASE_URL}, 'SELECT @@wsrep_node_name AS name');
    const [{name}] = await until(ask, 'a writer');
    return nodes.find((node) => node.name === name);
  }
  await proxy.start();
  return {nodes, proxy, writer};
}

function prepareNode(t, number, env, keepLog) {
  const name = `db${number}`;
  const address = `10.77.0.1${number}`;
  const folder = scratchDirectory();
  const [data, config, socketPath] = ['data', 'my.cnf', 'socket'].map((file) => join(folder, file));
  const ownSettings = [
    `wsrep_node_name=${name}`,
    `wsrep_node_address=${address}`,
    `datadir=${data}`,
    `socket=${socketPath}`,
    `tmpdir=${folder}`,
    'user=mysql',
  ];
  mkdirSync(data);
  writeFileSync(config, `${readFileSync(new URL('galera.cnf', import.meta.url))}${ownSettings.join('\n')}\n`);
  run('chown', '-R', 'mysql:', folder);
  addHost(name, address);

  function launch(...flags) {
    const clock = Object.entries(env).map((pair) => pair.join('='));
    const command = ['env', ...clock, findProgram('mariadbd'), `--defaults-file=${config}`, ...flags];
    const killed = {teardown: () => t.teardown(() => program.stop('SIGKILL'))};
    const program = start(killed, findProgram('ip'), ['netns', 'exec', name, ...command], {cwd: folder});
    return keepLog(name, program);
  }

  const node = {
    name,
    data,
    query: (sql) => queryOnce({socketPath, user: 'root', multipleStatements: true}, sql),
    async start(...flags) {
      node.program = launch(...flags);
      await node.synced();
    },
    /** Restarts the node from the replication position stored in its own tables, as Debian's service does. */
    async restart() {
      const {stderr} = await launch('--wsrep-recover').ended;
      await node.start(`--wsrep-start-position=${/Recovered position: (\S+)/.exec(stderr)[1]}`);
    },
    synced() {
      const state = () => node.query("SHOW STATUS LIKE 'wsrep_local_state_comment'");
      return until(async () => (await state())[0].Value === 'Synced', `${name} to join`, JOIN_TIMEOUT_MS);
    },
  };
  return node;
}

async function queryOnce(options, sql) {
  const connection = await mysql.createConnection(options);
  try {
    return (await connection.query(sql))[0];
  } finally {
    await connection.end();
  }
}
