import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {prepareMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {
  ARENA,
  fetchServers,
  isLastOfList,
  NO_BUDGETS,
  startPeer,
  startQuake3Master,
  startQuake3Server,
} from '../../helpers/quake3.ts';
import {until} from '../../helpers/wait.ts';

const QUICK_CHECKS = {sqpCheckIntervalSeconds: 0.2, sqpTimeoutMilliseconds: 500, serverTimeoutSeconds: 2};

const listsExactly = (client, servers, request) =>
  until(async () => {
    const expected = servers.map(({endpoint}) => endpoint).sort();
    return (await fetchServers(client, request)).sort().join() === expected.join();
  }, `getservers to give ${servers.length} servers`);

test('a server is listed, kept current without heartbeats, survives a restart, and leaves', async (t) => {
  const master = await startQuake3Master(t, {server: QUICK_CHECKS, quake3: NO_BUDGETS});
  const client = await startPeer(t, master);
  const info = {hostname: '^1Dock<b>side</b>\x07', clients: 5, g_humanplayers: 2, g_needpass: 1};
  const server = await startQuake3Server(t, master, info);
  const entry = await master.listed(([one]) => one?.SQPStatus === 'online' && one);
  t.like(entry, {Name: 'Dockside', Game: 'OpenArena', Version: '71', Map: 'oa_dm1', HasPassword: true});
  t.like(entry, {IP: '127.0.0.1', Port: server.port, QueryProtocol: 'quake3', Players: 2, Bots: 3});
  await listsExactly(client, [server]);

  Object.assign(server.info, {hostname: 'Pier', mapname: 'oa_dm2', clients: 8});
  await master.listed(([one]) => one.Name === 'Pier' && one.Map === 'oa_dm2' && one.Bots === 6);
  await listsExactly(client, [], 'getservers 71');

  await master.programs.serve.stop();
  await master.start();
  t.deepEqual(await fetchServers(client), [server.endpoint]);

  server.info = undefined;
  await listsExactly(client, []);
  await master.listed((servers) => servers.length === 0);
});

test('the caps, the bans and what a server posts over HTTP hold for datagrams too', async (t) => {
  const master = await startQuake3Master(t, {
    roles: ['api'],
    server: {maxServersPerIP: 1},
    quake3: NO_BUDGETS,
  });
  const client = await startPeer(t, master);
  const first = await startQuake3Server(t, master, {}, '127.0.0.2');
  await listsExactly(client, [first]);
  await startQuake3Server(t, master, {}, '127.0.0.2');
  await master.programs.api.printed(/too_many_servers/);

  writeFileSync(join(master.home, 'bans.json'), JSON.stringify([{target: '127.0.0.2'}]));
  await listsExactly(client, []);
  await startQuake3Server(t, master, {}, '127.0.0.2');
  await master.programs.api.printed(/"code":"banned"/);

  const posted = [];
  for (const [at, fields] of [{Unlisted: true}, {HideAddress: true, JoinUrl: 'x:y'}, {}].entries()) {
    const from = `127.0.1.${at + 1}`;
    const server = await startQuake3Server(t, {...master, udpPort: client.port}, {}, from);
    const status = {Name: 'Posted', Game: 'OpenArena', Version: '71', QueryProtocol: 'quake3', ...fields};
    t.is((await master.post({...status, Port: server.port}, {from})).status, 200);
    server.socket.send(
      Buffer.from('\xff\xff\xff\xffheartbeat DarkPlaces\n', 'latin1'),
      master.udpPort,
      '127.0.0.1',
    );
    await until(() => server.received.length > 0);
    posted.push(server);
  }
  const last = await startQuake3Server(t, master, {}, '127.0.0.3');
  await listsExactly(client, [posted[2], last]);
});

test('every API serves all servers, also while the database is down', async (t) => {
  const mariadb = await startMariaDB(t);
  const options = {roles: ['api'], database: {url: await mariadb.newDatabase()}, quake3: NO_BUDGETS};
  const [one, other] = await Promise.all([
    startQuake3Master(t, options),
    startQuake3Master(t, {...options, host: '::1'}),
  ]);
  const servers = [await startQuake3Server(t, one), await startQuake3Server(t, other, {}, '::1')];
  const clients = [await startPeer(t, one), await startPeer(t, other, '::1')];
  for (const client of clients) await listsExactly(client, servers, 'getserversExt Quake3Arena 71');

  await mariadb.program.stop('SIGKILL');
  await one.programs.api.printed(/"task":"quake3 lists"/);
  await startQuake3Server(t, one);
  await one.programs.api.printed(/"task":"quake3"/);
  t.deepEqual(await fetchServers(clients[0]), [servers[0].endpoint]);
});

test('a second tier serves the servers of its primary', async (t) => {
  const key = 'a key that both masters have';
  const primary = await startQuake3Master(t, {masters: {key}, server: {publicUrl: 'http://127.0.0.1:1'}});
  const server = await startQuake3Server(t, primary);
  const second = await startQuake3Master(t, {
    roles: ['api'],
    masters: {key, primary: primary.url},
    server: {publicUrl: 'http://127.0.0.1:2', serverTimeoutSeconds: 5},
    quake3: NO_BUDGETS,
  });
  await t.notThrowsAsync(listsExactly(await startPeer(t, second), [server]));
});

test('a network that has used its budget gets nothing, while others and heartbeats are served', async (t) => {
  const master = await startQuake3Master(t, {roles: ['api'], quake3: {networkBytesPerSecond: 1}});
  const [flooded, other] = [await startPeer(t, master, '127.0.1.1'), await startPeer(t, master, '127.0.2.1')];
  for (let request = 0; request < 20; request++) flooded.send('getservers 71');
  flooded.send('heartbeat DarkPlaces\n');
  await until(() => flooded.received.some((datagram) => datagram.includes('getinfo')));
  t.is(flooded.received.filter(isLastOfList).length, 1);
  t.deepEqual(await fetchServers(other), []);
});

test('a port that is taken, or that no game could use, stops the start', async (t) => {
  const listen = `127.0.0.1:${(await startPeer(t, {})).port}`;
  for (const [games, problem] of [
    [ARENA, /already in use; see \[QUAKE3\] listen/],
    [{}, /no \[GAME name\] section has a quake3 key/],
  ]) {
    const {config} = await prepareMaster(t, {...games, quake3: {listen}});
    const {code, stdout, stderr} = await runMuster(t, ['api', '--config', config]);
    t.not(code, 0);
    t.regex(stdout + stderr, problem);
  }
});
