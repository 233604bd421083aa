import {findProgram} from '../../scripts/find-program.js';
import {ROLES} from '../../server/roles/role.ts';
import {startMariaDB} from '../../test/helpers/mariadb.ts';
import {startMaster} from '../../test/helpers/master.ts';
import {start} from '../../test/helpers/process.ts';
import {until} from '../../test/helpers/wait.ts';
import {addHost} from './sandbox.ts';

const ADDRESS = '10.77.0.21';
/** MariaDB's default is 100, which takes minutes to reach. */
const MAX_CONNECT_ERRORS = 5;

/**
 * The cluster's nodes resolve no names, and so never block a host. This fault therefore has a master of its own, on
 * one database server that does, as servers do by default.
 */
export function freezeRemoteDatabase({t, auditor}) {
  const name = 'Freeze a lone remote database';
  async function begin() {
    addHost('lone', ADDRESS);
    const machine = {
      start: (...command) => start(t, findProgram('ip'), ['netns', 'exec', 'lone', ...command]),
    };
    const flags = [`--bind-address=${ADDRESS}`, `--max-connect-errors=${MAX_CONNECT_ERRORS}`];
    const database = await startMariaDB(t, {remote: {machine, client: '10.77.0.1'}, flags});
    const url = (await database.newDatabase()).replace('127.0.0.1', ADDRESS);
    const master = await startMaster(t, {roles: ROLES, database: {url}});
    await master.post({Port: 1, Name: 'before'});
    database.program.child.kill('SIGSTOP');

    return async () => {
      database.program.child.kill('SIGCONT');
      const isBack = async () =>
        (await master.post({Port: 2, Name: 'after'})).status === 200 &&
        (await master.list()).Servers.length === 2;
      await until(isBack, 'the lone master to recover').catch(({message}) =>
        auditor.note('lost', name, message),
      );
      await Promise.all(Object.values(master.programs).map((role) => role.stop()));
      await database.kill();
    };
  }
  return {name, ms: 20_000, begin};
}
