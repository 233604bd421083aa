import {createSocket} from 'node:dgram';
import {once} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';
import test from 'ava';
import {startMariaDB} from '../helpers/mariadb.ts';
import {prepareMaster, startMaster} from '../helpers/master.ts';
import {shared} from '../helpers/shared.ts';
import {until} from '../helpers/wait.ts';

const HOUR_MS = 3_600_000;
const sharedMariaDB = shared(test, (t) => startMariaDB(t, {flags: ['--default-time-zone=+13:00']}));

async function newDatabase() {
  const mariadb = await sharedMariaDB();
  const url = await mariadb.newDatabase();
  return {url, sql: (sql) => mariadb.query(sql, new URL(url).pathname.slice(1))};
}

function machineWith(zone, aheadMs) {
  const shift = `const now = Date.now; globalThis.Date = class extends Date {
    static now = () => now() + ${aheadMs};
    constructor(...time) { super(...(time.length > 0 ? time : [now() + ${aheadMs}])); }
  }`;
  return {env: {TZ: zone, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(shift)}`}};
}

for (const [zone, hours] of [
  ['Pacific/Kiritimati', 3],
  ['Pacific/Pago_Pago', -3],
]) {
  test(`a machine in ${zone} whose clock is ${hours} hours off expires by the database’s clock`, async (t) => {
    const {url, sql} = await newDatabase();
    const master = await prepareMaster(t, {server: {serverTimeoutSeconds: 3600}, database: {url}});
    const machine = machineWith(zone, hours * HOUR_MS);
    const [api] = await Promise.all([master.start('api', machine), master.start('publisher', machine)]);
    const hoursOff = (time) => Math.round((Date.parse(time) - Date.now()) / HOUR_MS) + 0;
    t.is(hoursOff(/"time":"(.+?)"/.exec(api.stdout)[1]), hours);

    for (const Port of [1, 2]) await master.post({Port, Name: 'n'});
    const [first] = await master.listed((servers) => servers.length === 2 && servers);
    t.is(hoursOff(first.LastSeen), 0);
    await sql("UPDATE muster_last_posts SET postedMs = postedMs - 60000 * IF(endpoint LIKE '%:1', 61, 55)");
    await until(async () => {
      await sql('UPDATE muster_state SET hearingSinceMs = 0');
      return (await master.list()).Servers.length < 2;
    });
    t.deepEqual(
      (await master.list()).Servers.map(({Port}) => Port),
      [2],
    );
  });
}

/** Answers `ping`, and keeps the port that each came from, which tells the checkers apart. */
async function startServer(t, master, Port) {
  const socket = createSocket('udp4');
  const askers = [];
  socket.on('message', (_, peer) => {
    askers.push(peer.port);
    socket.send('pong', peer.port, peer.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  t.teardown(() => socket.close());
  await master.post({Port, Name: 'n', SQPPort: socket.address().port, Event: 'mapLoad'});
  return askers;
}

test('two checkers split the servers, and one takes over when the other dies', async (t) => {
  const {url} = await newDatabase();
  const server = {sqpCheckIntervalSeconds: 0.2};
  const master = await startMaster(t, {roles: ['api', 'checker', 'checker'], server, database: {url}});
  const servers = await Promise.all(Array.from({length: 40}, (_, at) => startServer(t, master, at + 1)));
  /** Waits until each server's last five checks came from one checker, and `count` checkers are at work. */
  const settledOn = (count) =>
    until(() => {
      const latest = servers.map((askers) => askers.slice(-5));
      const isSteady = latest.every((ports) => ports.length === 5 && new Set(ports).size === 1);
      return isSteady && new Set(latest.flat()).size === count && [...new Set(latest.flat())];
    }, `${count} checkers to share the servers`);

  const both = await settledOn(2);
  await master.programs.checker.stop('SIGKILL');
  const [survivor] = await settledOn(1);
  t.true(both.includes(survivor));
});

test('an API that stood still refuses the posts that waited, which could undo newer ones', async (t) => {
  const {url, sql} = await newDatabase();
  const frozen = await startMaster(t, {roles: ['api'], database: {url}});
  frozen.programs.api.child.kill('SIGSTOP');
  const waiting = frozen.post({Port: 1, Name: 'older'});
  // The length of the stall is the very input.
  await sleep(6500);
  frozen.programs.api.child.kill('SIGCONT');
  t.is((await waiting).status, 503);
  await until(async () => (await frozen.post({Port: 2, Name: 'later'})).status === 200);
  const rows = await sql('SELECT listing FROM muster_servers ORDER BY endpoint');
  t.deepEqual(
    rows.map(({listing}) => JSON.parse(listing).Name),
    ['later'],
  );
});
