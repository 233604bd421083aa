import {once} from 'node:events';
import test from 'ava';
import {detectProtocol, pingServers} from '../../../sdk/index.ts';
import {probe} from '../../../server/checker/probe.ts';
import {bedrockReplies, minecraftReply, quake3Replies, startTcpServer} from '../../helpers/other-games.ts';
import {runMuster} from '../../helpers/process.ts';
import {hex, openClient, PATIENT, startHost, startScriptedServer} from '../../helpers/query.ts';
import {entry} from '../../helpers/scripted-master.ts';
import {startMinecraft} from '../../helpers/minecraft.ts';
import {until} from '../../helpers/wait.ts';

const COMMON = {Name: 'Dockside', Players: 2, MaxPlayers: 12};

const GAMES = {
  quake3: [
    (t) => startScriptedServer(t, (request) => quake3Replies(request)),
    {...COMMON, Game: 'Quake3Arena', Version: '71', Map: 'oa_dm1', Mode: '0', Bots: 3, HasPassword: true},
  ],
  bedrock: [
    (t) => startScriptedServer(t, (request) => bedrockReplies(request)),
    {...COMMON, Game: 'minecraft-bedrock', Version: '1.21.80', Map: 'Pier', Mode: 'Survival'},
  ],
  minecraft: [startMinecraft, {...COMMON, Game: 'minecraft', Version: '1.21.4'}],
  tcp: [startTcpServer, {}],
};

for (const [protocol, [start, info]] of Object.entries(GAMES)) {
  test.serial(
    `${protocol} is detected, and read alike by the checker, pingServers and muster query`,
    async (t) => {
      const {host, port} = await start(t);
      const client = openClient(t);
      t.is(await detectProtocol(client, {host, port}, PATIENT), protocol);
      t.deepEqual((await probe(client, {host, port, protocol}, PATIENT.timeoutMs)).info, info);
      const [pinged] = await pingServers([entry('x', {SQPPort: port, QueryProtocol: protocol})], PATIENT);
      t.deepEqual([pinged.PingMs >= 0, pinged.FreeSlots], [true, info.Players && 10]);
      const {stdout} = await runMuster(t, ['query', String(port), '--protocol', protocol, '--json']);
      t.deepEqual(JSON.parse(stdout).info, info);
    },
  );
}

test('a server with the protocol none is never asked', async (t) => {
  const server = await startScriptedServer(t, () => []);
  const listed = entry('x', {SQPPort: server.port, QueryProtocol: 'none'});
  t.deepEqual(await pingServers([listed]), [listed]);
  await t.throwsAsync(openClient(t).query(server, {protocol: 'none'}), {code: 'invalid_option'});
  t.deepEqual(server.requests, []);
});

test("the probe gives the game's port only if the answer states it", async (t) => {
  const {client, target} = await startHost(t);
  for (const [protocol, Port] of Object.entries({a2s: 7777, dqp: 7777, sqp: 7777, ping: undefined}))
    t.is((await probe(client, {...target, protocol}, PATIENT.timeoutMs)).info.Port, Port);
});

test("Quake 3's players and rules are read, and a reply with another challenge is ignored", async (t) => {
  const stray = Buffer.from('\xff\xff\xff\xffinfoResponse\n\\hostname\\Stray\\challenge\\0', 'latin1');
  const darkPlaces = String.raw`\hostname\Nexuiz\clients\5\bots\4\qcstatus\dm:2.5.2:`;
  const server = await startScriptedServer(t, (request) => [stray, ...quake3Replies(request, darkPlaces)]);
  const options = {protocol: 'quake3', players: true, rules: true, ...PATIENT};
  const {info, players, rules} = await openClient(t).query(server, options);
  t.deepEqual(info, {Name: 'Nexuiz', Mode: 'dm', Players: 1, Bots: 4});
  t.deepEqual(players, [
    {name: 'Ann "A"', score: 7, pingMs: 48},
    {name: 'Sarge', score: -1, pingMs: 0},
  ]);
  t.is(rules.fraglimit, '20');
});

test('a Minecraft proxy is told the name that players use', async (t) => {
  const {hostnames, host, port} = await startMinecraft(t);
  const target = {host, port};
  await probe(
    openClient(t),
    {...target, hostname: 'mc.example.com', protocol: 'minecraft'},
    PATIENT.timeoutMs,
  );
  t.deepEqual(hostnames, ['mc.example.com']);
  const listed = {IP: host, SQPPort: port, QueryProtocol: 'minecraft', Hostname: 'lobby.example.com'};
  await pingServers([listed], PATIENT);
  t.is(hostnames.at(-1), 'lobby.example.com');
});

async function askMinecraft(t, serve, options) {
  const server = await startTcpServer(t, serve);
  try {
    return await openClient(t).query(server, {protocol: 'minecraft', ...PATIENT, ...options});
  } finally {
    await until(() => server.open.size === 0, 'the client to close its connections');
  }
}

test("Minecraft's status is read from many segments, with nested text and a mod's data behind it", async (t) => {
  const serve = async (socket) => {
    for (const byte of minecraftReply(undefined, 'mod data')) {
      socket.setNoDelay().write(Buffer.of(byte));
      await new Promise(setImmediate);
    }
  };
  t.like(await askMinecraft(t, serve, {players: true}), {
    info: COMMON,
    players: [{name: 'Ann'}],
    warnings: ['The server listed 1 of its 2 players.'],
  });
  const odd = `{"players":{"online":"x","max":-1},"description":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
  t.deepEqual((await askMinecraft(t, (socket) => socket.write(minecraftReply(odd)))).info, {
    Game: 'minecraft',
  });
});

test('a TCP reply that is too large, broken, cut off or slow ends the query and its connection', async (t) => {
  const drip = (socket) => {
    socket.write(hex('ffff07'));
    const timer = setInterval(() => socket.write('x'), 5);
    socket.on('close', () => clearInterval(timer));
  };
  for (const [serve, expected, options] of [
    [(socket) => socket.write(hex('ffffff7f')), {code: 'bad_reply', message: /larger than/}],
    [
      (socket) => socket.write(Buffer.concat([hex('808008'), Buffer.alloc(200_000)])),
      {message: /larger than/},
    ],
    [(socket) => socket.write(minecraftReply('{')), {code: 'bad_reply', message: /not JSON/}],
    [(socket) => socket.end(minecraftReply().subarray(0, 20)), {code: 'bad_reply', message: /closed/}],
    [drip, {code: 'timeout'}, {timeoutMs: 100}],
  ])
    await t.throwsAsync(askMinecraft(t, serve, options), expected);
});

test('a closed TCP port is a failed check', async (t) => {
  const {host, port, server} = await startTcpServer(t);
  await once(server.close(), 'close');
  t.like(await probe(openClient(t), {host, port, protocol: 'tcp'}, PATIENT.timeoutMs), {
    kind: 'failed',
    error: {code: 'no_connection'},
  });
});

test.serial(
  'silent TCP servers hold at most 2,048 connections, and do not hold up other queries',
  async (t) => {
    const [silent, live, {client, ask}] = [
      await startTcpServer(t),
      await startTcpServer(t),
      await startHost(t),
    ];
    const controller = new AbortController();
    const options = {protocol: 'minecraft', timeoutMs: 600_000, signal: controller.signal};
    const hang = (length) =>
      Array.from({length}, () => client.query(silent, options).catch(({code}) => code));
    const first = hang(2000);
    t.is((await client.query(live, {protocol: 'tcp', ...PATIENT})).protocol, 'tcp');
    const second = hang(100);
    await until(() => silent.open.size >= 2048);
    t.is((await ask('a2s')).info.Name, 'Dockside');
    t.is(silent.open.size, 2048);

    const waiting = client.query(live, {protocol: 'tcp', ...PATIENT});
    controller.abort();
    t.deepEqual(new Set(await Promise.all([...first, ...second])), new Set(['aborted']));
    t.is((await waiting).protocol, 'tcp');
  },
);
