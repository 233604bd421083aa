import test from 'ava';
import {encodeInfo} from '../../../protocol/a2s/info.ts';
import {encodeRules} from '../../../protocol/a2s/lists.ts';
import {probe} from '../../../server/checker/probe.ts';
import {bytes} from '../../helpers/a2s-samples.ts';
import {quake3Replies} from '../../helpers/other-games.ts';
import {runMuster, startMuster} from '../../helpers/process.ts';
import {hex, openClient, PATIENT, startScriptedServer} from '../../helpers/query.ts';
import {scriptedMaster} from '../../helpers/scripted-master.ts';
import {until} from '../../helpers/wait.ts';

const INFO = {
  protocol: 17,
  name: 'Dock',
  map: 'pier',
  folder: 'ex',
  game: '',
  serverType: 'd',
  environment: 'l',
};
const NO_PLAYERS = hex('ffffffff 44 00');

function startA2s(t, info, {rules = {}, players = NO_PLAYERS} = {}) {
  const replies = {
    0x54: Buffer.isBuffer(info) ? info : encodeInfo({...INFO, maxPlayers: 16, ...info}),
    0x55: players,
    0x56: rules && encodeRules(Object.entries(rules)),
  };
  return startScriptedServer(t, (request) => (replies[request[4]] ? [replies[request[4]]] : []));
}

async function startRelay(t, port, ...flags) {
  const master = await scriptedMaster(t);
  const relay = startMuster(t, [
    'announce',
    '--master',
    master.url,
    '--query',
    String(port),
    '--protocol',
    'a2s',
    ...flags,
  ]);
  return {relay, master, posted: (await until(() => master.posts[0])).body};
}

const BATTALION = {gameId: 489_940n, name: '12345', players: 0, maxPlayers: 100};
const BATTALION_RULES = {
  bat_name_s: 'Harbour',
  bat_player_count_s: '7',
  bat_max_players_i: '10',
  bat_has_password_s: 'Y',
};

for (const [game, [info, rules, expected]] of Object.entries({
  'Battalion 1944': [
    BATTALION,
    BATTALION_RULES,
    {Name: 'Harbour', Players: 7, MaxPlayers: 10, HasPassword: true},
  ],
  Squad: [
    {gameId: 393_380n, players: 104, maxPlayers: 80},
    {PlayerCount_i: '77', Password_b: 'true'},
    {Players: 77, MaxPlayers: 80, HasPassword: true},
  ],
  Mordhau: [{gameId: 629_760n, players: 0, keywords: 'eu,B:12'}, {}, {Players: 12, Tags: ['eu']}],
  'a game that counts its bots apart': [{players: 2, bots: 8}, {}, {Players: 2, Bots: 8}],
})) {
  test(`muster query, the relay and the checker agree on ${game}`, async (t) => {
    const {host, port} = await startA2s(t, info, {rules});
    const {stdout} = await runMuster(t, ['query', String(port), '--protocol', 'a2s', '--json']);
    t.like(JSON.parse(stdout).info, expected);
    t.like((await startRelay(t, port)).posted, expected);
    const checked = await probe(openClient(t), {host, port, protocol: 'a2s'}, PATIENT.timeoutMs);
    t.like(checked.info, expected);
    t.is(checked.liveFields.Players, expected.Players);
  });
}

test('facts that a game keeps in its rules are unknown while those do not arrive', async (t) => {
  const server = await startA2s(t, BATTALION, {rules: null});
  const {info, warnings} = await openClient(t).query(server, {protocol: 'a2s', timeoutMs: 200, attempts: 3});
  t.deepEqual(
    [info.Map, info.Name, info.Players, info.MaxPlayers],
    ['pier', undefined, undefined, undefined],
  );
  t.deepEqual(warnings, ['The server did not send its rules.']);
});

test('300 players are all read, whether their count wraps around or stops at 255', async (t) => {
  const records = Array.from({length: 300}, (_, index) => bytes(['00'], `P${index}`, ['00000000 0000803f']));
  for (const count of ['2c', 'ff']) {
    const server = await startA2s(t, {players: 44}, {players: bytes([`ffffffff 44 ${count}`], ...records)});
    const {players, warnings} = await openClient(t).query(server, {
      protocol: 'a2s',
      players: true,
      ...PATIENT,
    });
    t.deepEqual([players.length, players.at(-1).name, warnings], [300, 'P299', undefined]);
  }
});

/** Сервер in windows-1251. */
const CYRILLIC = hex('d1e5f0e2e5f0');
const infoNamed = (name) =>
  bytes(['ffffffff 49 11'], name, ['00'], 'pier', 'ex', '', ['0a00 05 10 00 64 6c 00 01'], '1');

test('bytes that are not UTF-8 are left out with a warning, half a character too', async (t) => {
  for (const name of [
    Buffer.concat([CYRILLIC, Buffer.from('Dock')]),
    Buffer.from('Dock港').subarray(0, -1),
  ]) {
    const {info, warnings} = await openClient(t).query(await startA2s(t, infoNamed(name)), {
      protocol: 'a2s',
      ...PATIENT,
    });
    t.is(info.Name, 'Dock');
    t.regex(warnings[0], /not UTF-8 were left out of Name/);
  }
});

test('the relay says that it left bytes out, and reads them with --encoding', async (t) => {
  const {port} = await startA2s(t, infoNamed(CYRILLIC));
  const {relay, posted} = await startRelay(t, port);
  t.is(posted.Name, `Server on port ${port}`);
  await relay.printed(/not UTF-8 were left out of Name/);
  t.is((await startRelay(t, port, '--encoding', 'windows-1251')).posted.Name, 'Сервер');
  const {stdout} = await runMuster(t, ['query', String(port), '--protocol', 'a2s', '--encoding', 'cp1251']);
  t.regex(stdout, /^Name +Сервер$/m);
  t.like(
    await runMuster(t, [
      'announce',
      '--master',
      'http://127.0.0.1:9',
      '--query',
      String(port),
      '--encoding',
      'klingon',
    ]),
    {code: 1},
  );
});

test('an encoding applies to SQP and Quake 3 too', async (t) => {
  const sqp = bytes(['01 00000009 0001 00 00 0014 00000010 0003 0010 06'], CYRILLIC, ['000000 1e61']);
  for (const [protocol, respond] of Object.entries({
    sqp: (request) => [request[0] === 0 ? hex('00 00000009') : sqp],
    quake3: (request) => quake3Replies(request, `\\hostname\\${CYRILLIC.toString('latin1')}`),
  })) {
    const options = {protocol, encoding: 'windows-1251', ...PATIENT};
    t.is((await openClient(t).query(await startScriptedServer(t, respond), options)).info.Name, 'Сервер');
  }
});
