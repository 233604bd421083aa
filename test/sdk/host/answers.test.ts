import {createSocket} from 'node:dgram';
import {once} from 'node:events';
import {networkInterfaces} from 'node:os';
import test from 'ava';
import {GameDig} from 'gamedig';
import {QueryHost} from '../../../sdk/host/host.ts';
import {ServerStatus} from '../../../sdk/status.ts';
import {makePlayers, PATIENT, repliesTo, startHost} from '../../helpers/query.ts';
import {until} from '../../helpers/wait.ts';

const REPORTING = ['a2s', 'dqp', 'sqp'];
const BRIEF = {timeoutMs: 50, attempts: 1};
const LISTS = {players: true, rules: true};

test('all protocols tell the same story on one port', async (t) => {
  const playerList = [
    {name: 'Åsa', score: 5, account: 'private'},
    {name: 'Bot', bot: true},
  ];
  const {ask} = await startHost(t, {
    Map: 'pier',
    Version: '1.2',
    MaxPlayers: 8,
    playerList,
    rules: {gravity: 800},
  });
  for (const protocol of REPORTING) {
    const result = await ask(protocol, LISTS);
    t.like(result, {
      protocol,
      info: {Name: 'Dockside', Map: 'pier', Version: '1.2', Port: 7777, Players: 1, MaxPlayers: 8},
      players: [
        {name: 'Åsa', score: 5},
        {name: 'Bot', score: 0},
      ],
      rules: {gravity: '800'},
    });
    t.notRegex(JSON.stringify(result), /private/);
  }
  t.true((await ask('ping')).rttMs >= 0);
});

test('gamedig reads 200 players, split replies, non-ASCII names and every extra field', async (t) => {
  const playerList = makePlayers(200);
  const rules = Object.fromEntries(
    Array.from({length: 300}, (_, index) => [`règle_${index}`, `値 ${index}`]),
  );
  const steam = {appId: 1_234_567, serverId: 90_071_992_547_409_931n, spectator: {port: 7778, name: 'TV'}};
  const {target} = await startHost(t, {
    Name: 'Причал 港',
    MaxPlayers: 250,
    Tags: ['eu'],
    HasPassword: true,
    playerList,
    rules,
    steam,
  });
  const state = await GameDig.query({
    type: 'protocol-valve',
    ...target,
    givenPortOnly: true,
    requestRules: true,
    socketTimeout: 9000,
  });
  t.like(state, {
    name: 'Причал 港',
    numplayers: 200,
    maxplayers: 250,
    password: true,
    connect: '127.0.0.1:7777',
  });
  t.like(state.raw, {appId: 1_234_567, steamid: '90071992547409931', sourcetvport: 7778, sourcetvname: 'TV'});
  t.deepEqual(state.raw.tags, ['eu', `dqp:${target.port}`]);
  t.deepEqual(
    state.raw.players.map(({name, score}) => ({name, score})),
    playerList,
  );
  t.deepEqual(state.raw.rules, rules);
});

test("gamedig reads The Ship's block", async (t) => {
  const {target} = await startHost(t, {
    Version: '2',
    steam: {appId: 2400, theShip: {mode: 1, witnesses: 2, durationSeconds: 3}},
  });
  const state = await GameDig.query({
    type: 'protocol-valve',
    ...target,
    givenPortOnly: true,
    socketTimeout: 9000,
  });
  t.like(state, {version: '2', raw: {shipmode: 1, shipwitnesses: 2, shipduration: 3}});
});

test('only while a list is split does an app ID that would mislead qstat give way', async (t) => {
  for (const [appId, count, sent] of [
    [undefined, 1, 0],
    [undefined, 200, 32_767],
    [10, 200, 32_767],
    [440, 200, 440],
  ]) {
    const {a2s} = await (await startHost(t, {playerList: makePlayers(count), steam: {appId}})).ask('a2s');
    t.like(a2s, {appId: sent, gameId: appId && BigInt(appId)});
  }
});

test('a server of 300 keeps its counts everywhere, and each list says or shows where it ends', async (t) => {
  const {ask} = await startHost(t, {MaxPlayers: 400, playerList: makePlayers(300)});
  const [a2s, dqp, sqp] = await Promise.all(REPORTING.map((protocol) => ask(protocol, LISTS)));
  for (const {info} of [a2s, dqp, sqp]) t.like(info, {Players: 300, MaxPlayers: 400});
  t.deepEqual([a2s.a2s.players, a2s.players.length, dqp.players.length], [255, 255, 255]);
  t.deepEqual(dqp.dqp.truncated, ['players']);
  t.regex(sqp.warnings[0], /listed \d+ of its 300/);
});

test('protected rules, and those that look secret, leave by no protocol', async (t) => {
  const rules = {
    open: 1,
    hidden: {value: 'x', protected: true},
    rcon_password: 'x',
    needs_password: true,
    tokens: {value: 3, protected: false},
  };
  const {ask} = await startHost(t, {rules});
  for (const protocol of REPORTING)
    t.deepEqual((await ask(protocol, LISTS)).rules, {open: '1', needs_password: 'true', tokens: '3'});
});

test('the player detail level holds for every protocol, at once', async (t) => {
  const {host, ask} = await startHost(t, {playerList: [{name: 'Ann', pingMs: 20, userId: 4}]});
  const listed = async () => (await ask('dqp', LISTS)).dqp.sections.players;
  t.deepEqual(await listed(), [
    {name: 'Ann', score: 0, duration: 0, ping: 20, userid: 4, state: 'spawned', bot: false},
  ]);
  host.setPlayerDetail('names');
  t.deepEqual(await listed(), [{name: 'Ann', score: 0, duration: 0}]);
  for (const [detail, section] of [
    ['count', []],
    ['none', undefined],
  ]) {
    host.setPlayerDetail(detail);
    t.deepEqual(await listed(), section);
    for (const protocol of REPORTING) {
      const {info, players = []} = await ask(protocol, LISTS);
      t.deepEqual([info.Players, players], [1, []]);
    }
  }
});

test('a protocol can be off, come back, or have a port of its own, and the status follows', async (t) => {
  const {host, status, client, ask} = await startHost(
    t,
    {},
    {protocols: {a2s: {port: 0}, sqp: false}, webSocket: true},
  );
  const {a2s, webSocket} = host.ports;
  t.like(status.heartbeatFields, {QueryProtocol: 'dqp', SQPPort: host.port, QueryWebSocketPort: webSocket});
  await t.throwsAsync(ask('a2s', BRIEF), {code: 'timeout'});
  await t.throwsAsync(ask('sqp', BRIEF), {code: 'timeout'});
  const keywords = async () =>
    (await client.query({host: '127.0.0.1', port: a2s}, {protocol: 'a2s', ...PATIENT})).a2s.keywords;
  t.is(await keywords(), `dqp:${host.port}`);

  host.setEnabled('sqp', true);
  host.setEnabled('dqp', false);
  t.is((await ask('sqp')).info.Name, 'Dockside');
  await t.throwsAsync(ask('dqp', BRIEF), {code: 'timeout'});
  t.is(await keywords(), undefined);
  t.like(status.heartbeatFields, {QueryProtocol: 'a2s', SQPPort: a2s, QueryWebSocketPort: undefined});
  status.update({SQPPort: 4000});
  t.is(status.heartbeatFields.SQPPort, 4000, 'a forwarded port wins');
});

test("a game's own socket can hand datagrams in, and keeps those that are no query", async (t) => {
  const socket = createSocket('udp4');
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  t.teardown(() => socket.close());
  const {host, ask} = await startHost(t, {}, {sharedPort: socket.address().port});
  socket.on('message', (datagram, from) => host.handle(datagram, from, socket));
  for (const protocol of REPORTING) t.is((await ask(protocol)).info.Name, 'Dockside');
  for (const own of ['pings', '\x01movedup', ''])
    t.false(host.handle(Buffer.from(own), {address: '127.0.0.1', port: 9}, socket));
});

const hasIPv6 = Object.values(networkInterfaces())
  .flat()
  .some(({address}) => address === '::1');
(hasIPv6 ? test : test.skip)('one socket answers IPv4 and IPv6', async (t) => {
  const {host, client} = await startHost(t, {}, {address: undefined});
  for (const ip of ['127.0.0.1', '::1']) {
    for (const protocol of REPORTING) {
      t.like(await client.query({host: ip, port: host.port}, {protocol, ...PATIENT}), {
        ip,
        info: {Name: 'Dockside'},
      });
    }
  }
});

test('a provider adds state and bots, and one that fails is reported once and skipped', async (t) => {
  const {host, errors, ask} = await startHost(t, {Players: 2, gameState: {round: 1}});
  const circular = {};
  circular.self = circular;
  host.addProvider(() => {
    throw new Error('boom');
  });
  host.addProvider(() => ({Bots: 9, gameState: circular}));
  host.addProvider(() => Promise.reject(new Error('late')));
  const remove = host.addProvider(() => ({Bots: 3, gameState: {leader: 'Ann'}}));
  t.deepEqual((await ask('dqp', {sections: ['game']})).dqp.sections.game, {round: 1, leader: 'Ann'});
  t.like(await ask('a2s'), {info: {Players: 2, Bots: 3}, a2s: {players: 5}});
  remove();
  t.is((await ask('a2s')).info.Bots, 0);
  t.deepEqual(
    errors.map(({code}) => code),
    Array(3).fill('provider_failed'),
  );
});

test('a flood during constant change costs about one rebuild a second', async (t) => {
  const {host, status, ask} = await startHost(t);
  let rebuilds = 0;
  host.addProvider(() => void rebuilds++);
  const request = Buffer.from('\xff\xff\xff\xffTSource Engine Query\0', 'latin1');
  const query = Buffer.concat([request, repliesTo(host, request)[0].subarray(5)]);
  const startMs = performance.now();
  for (let Players = 1; Players <= 1000; Players++) {
    status.update({Players});
    t.is(repliesTo(host, query)[0][4], 0x49);
  }
  t.true(rebuilds <= 5 + (performance.now() - startMs) / 1000);
  await until(async () => (await ask('dqp')).info.Players === 1000);
});

test('a taken port and bad options are refused by name', async (t) => {
  const {host, status} = await startHost(t);
  const start = (options) =>
    QueryHost.start(new ServerStatus(), {address: '127.0.0.1', lan: false, ...options});
  await t.throwsAsync(start({port: host.port}), {code: 'cannot_listen', message: /already in use/});
  const bad = [
    {port: 70_000},
    {protocols: {gamespy: true}},
    {playerDetail: 'all'},
    {secret: ''},
    {address: 'name'},
    {webSocket: {idleTimeoutMs: 0}},
  ];
  for (const options of bad) await t.throwsAsync(start(options), {code: 'invalid_option'});
  t.throws(() => status.update({Playres: 1}), {message: /Did you mean Players/});
});
