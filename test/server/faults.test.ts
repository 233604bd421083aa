import test from 'ava';
import {startMariaDB} from '../helpers/mariadb.ts';
import {startMaster} from '../helpers/master.ts';
import {startPingResponder} from '../helpers/ping-responder.ts';
import {until} from '../helpers/wait.ts';

const TIMEOUT_SECONDS = 3;

async function startAll(t) {
  const mariadb = await startMariaDB(t);
  const master = await startMaster(t, {
    roles: ['api', 'publisher', 'checker'],
    nginx: true,
    server: {serverTimeoutSeconds: TIMEOUT_SECONDS, maxServersPerIP: 60_000, maxServers: 60_000},
    database: {url: await mariadb.newDatabase()},
  });
  return {mariadb, master, game: await startPingResponder(t)};
}

/** Posts new servers from a few connections, so that some are under way whenever something is killed. */
function keepPosting(t, master, game) {
  const load = {acknowledged: [], refusals: [], isStopped: false};
  let lastPort = 100;
  const posters = Array.from({length: 4}, () =>
    until(
      async () => {
        const Port = ++lastPort;
        const {status, headers} = await master.post({
          Event: 'mapLoad',
          Port,
          SQPPort: game.port,
          Name: 'load',
        });
        if (status === 200) load.acknowledged.push(Port);
        else load.refusals.push(`${status}, retry after ${headers['retry-after']}`);
        return load.isStopped;
      },
      'the load to be stopped',
      150_000,
    ),
  );
  load.more = (count = load.acknowledged.length) => until(() => load.acknowledged.length > count + 20);
  load.stop = () => ((load.isStopped = true), Promise.all(posters));
  t.teardown(load.stop);
  return load;
}

function allOnline(master, ports) {
  return master.listed((servers) => {
    const online = new Set(servers.filter(({SQPStatus}) => SQPStatus === 'online').map(({Port}) => Port));
    return ports.every((port) => online.has(port));
  });
}

test.serial('kill -9 of each role and of MariaDB loses no acknowledged post', async (t) => {
  const {mariadb, master, game} = await startAll(t);
  const load = keepPosting(t, master, game);
  for (const role of ['api', 'publisher', 'checker']) {
    await load.more();
    await master.programs[role].stop('SIGKILL');
    t.true((await master.list()).Servers.length > 0);
    await master.start(role);
  }
  await load.more();
  await mariadb.kill();
  const {length} = load.refusals;
  await until(() => load.refusals.length > length + 5);
  t.true((await master.list()).Servers.length > 0);
  t.like(await master.get('/health'), {status: 503});
  await mariadb.start();
  await load.more();
  await load.stop();

  t.deepEqual([...new Set(load.refusals)], ['503, retry after 5']);
  await allOnline(master, load.acknowledged);
  await until(async () => (await master.get('/health')).json.status === 'ok');
  for (const {stdout, stderr} of Object.values(master.programs))
    t.notRegex(stdout + stderr, /hunter2|\bat .*:\d+:\d+/);
});

const OUTAGES = {
  'the API was killed': ({master}) => [() => master.programs.api.stop('SIGKILL'), () => master.start('api')],
  'MariaDB was killed': ({mariadb}) => [mariadb.kill, mariadb.start],
  'MariaDB was frozen': ({mariadb}) =>
    ['SIGSTOP', 'SIGCONT'].map((signal) => () => mariadb.program.child.kill(signal)),
};

for (const [outage, actionsOf] of Object.entries(OUTAGES)) {
  test(`no server expires because ${outage} for longer than the timeout`, async (t) => {
    const parts = await startAll(t);
    const {master, game} = parts;
    const [fail, recover] = actionsOf(parts);
    const timed = {Port: 1, SQPPort: game.port, Name: 'timed'};
    const witness = {Event: 'mapLoad', Port: 2, SQPPort: game.port, Name: 'witness'};
    await until(async () => (await master.post(timed)) && (await master.list()).Servers.length === 1);

    await fail();
    const endMs = performance.now() + (TIMEOUT_SECONDS + 0.5) * 1000;
    do {
      t.is((await master.post(witness)).json.code, 'unavailable');
      t.is((await master.list()).Servers.length, 1);
    } while (!(await until(() => performance.now() > endMs, '', 200).catch(() => false)));
    const recoveringMs = performance.now();
    await recover();

    await until(async () => (await master.post(witness)).status === 200);
    await master.listed((servers) => servers.every(({Port}) => Port === 2));
    t.true(performance.now() - recoveringMs >= TIMEOUT_SECONDS * 1000, 'expiry waited a full timeout');
  });
}
