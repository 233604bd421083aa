import test from 'ava';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {namespaceProblem, startMachine} from '../../helpers/namespaces.ts';
import {until} from '../../helpers/wait.ts';

const DRIVER = new URL('../../../server/database/mysql.ts', import.meta.url);
/** Tries three logins at once, and three more for each line of input. */
const CLIENT = `
  import {mysqlDriver} from '${DRIVER}';
  const driver = mysqlDriver(new URL(process.argv[1]));
  const logIn = () => driver.connect().then((connection) => connection.close() ?? 'ok', (error) => error.message);
  const tryThree = async () => console.log((await Promise.all([logIn(), logIn(), logIn()])).join());
  await tryThree();
  process.stdin.on('data', tryThree).on('end', () => process.exit());`;

// The server never blocks 127.0.0.1, so this takes a namespace in which connections come from another address.
(namespaceProblem() ? test.skip : test)(
  'logins that a frozen server leaves unanswered do not get this host blocked',
  async (t) => {
    const machine = await startMachine(t);
    machine.run('ip address add 127.0.0.2/32 dev lo');
    const flags = ['--bind-address=127.0.0.2', '--max-connect-errors=1'];
    const server = await startMariaDB(t, {remote: {machine, client: '127.0.0.2'}, flags});
    const url = (await server.newDatabase()).replace('127.0.0.1', '127.0.0.2');
    const startClient = () =>
      machine.start(process.execPath, ...process.execArgv, '--input-type=module', '-e', CLIENT, url);

    server.program.child.kill('SIGSTOP');
    const [staying, exiting] = [startClient(), startClient()];
    for (const client of [staying, exiting]) await client.printed(/no answer/);
    // A role that cannot reach the database at its start exits, and is started again.
    exiting.child.stdin.end();
    await exiting.ended;
    server.program.child.kill('SIGCONT');

    const connections = async () =>
      Number((await server.query("SHOW STATUS LIKE 'Threads_connected'"))[0].Value);
    await until(async () => (await connections()) === 1, 'the late logins to be closed');
    await until(() => staying.child.stdin.write('\n') && /ok,ok,ok|blocked/.test(staying.stdout));
    t.notRegex(staying.stdout, /blocked/);
    t.is((await startClient().printed(/.+\n/))[0], 'ok,ok,ok\n');
  },
);
