import {hash} from 'node:crypto';
import test from 'ava';
import {SECTION_NAMES} from '../../../protocol/dqp/body.ts';
import {decodePacket, encodePacket, FLAG, TYPE} from '../../../protocol/dqp/packet.ts';
import {makePlayers, repliesTo, startHost} from '../../helpers/query.ts';
import {until} from '../../helpers/wait.ts';

const noise = (count) => Array.from({length: count}, (_, index) => hash('sha256', String(index), 'base64'));

const tracker = {
  definitions: () => [{id: 'kills', publish: true}, {id: 'cheat_score'}],
  keys: () => ['account:1', 'account:2'],
  valuesOf: (key) => ({kills: key === 'account:1' ? 3 : 4, cheat_score: 9}),
};

function exchange(host, request, flags = 0) {
  const packet = {type: TYPE.query, transactionId: 7, flags, payload: Buffer.from(JSON.stringify(request))};
  const {cookie} = decodePacket(repliesTo(host, encodePacket(packet))[0]);
  return repliesTo(host, encodePacket({...packet, cookie})).map(decodePacket);
}

test('all ten sections are answered by name, and an unknown one is reported', async (t) => {
  const facts = {
    connecting: 2,
    teams: {red: {players: 1}},
    rotation: {current: 'a', games: ['a']},
    perf: {fps: 60},
  };
  const {ask} = await startHost(t, facts);
  const {dqp, warnings} = await ask('dqp', {sections: [...SECTION_NAMES, 'weather']});
  t.deepEqual(Object.keys(dqp.sections), SECTION_NAMES.toSorted());
  t.like(dqp, {unknown: ['weather'], sections: {...facts, connecting: undefined, info: {connecting: 2}}});
  t.regex(warnings[0], /no section "weather"/);
});

test('clocks, counters and perf never move the revision, and a real change does', async (t) => {
  const playing = (pingMs) => [{name: 'Ann', pingMs, joinedAtMs: Date.now() - pingMs * 1000}];
  const options = {statistics: {tracker}, volatileKeys: ['clock']};
  const {status, ask} = await startHost(
    t,
    {playerList: playing(1), gameState: {a: 1, b: 2, clock: 9}},
    options,
  );
  const first = await ask('dqp', {players: true});
  status.update({playerList: playing(50), perf: {fps: 1}, gameState: {clock: 8, b: 2, a: 1}});
  const later = await until(async () => {
    const {dqp} = await ask('dqp', {sections: ['perf']});
    return dqp.sections.perf.uptime > 0 && dqp.sections.perf.fps === 1 && dqp;
  });
  t.like(later, {rev: first.dqp.rev, etag: first.dqp.etag});
  t.like(await ask('dqp', {players: true, previous: first}), {
    dqp: {unchanged: true},
    players: first.players,
    info: first.info,
  });
  t.false((await ask('dqp', {rules: true, previous: first})).dqp.unchanged, 'a new section is fetched');

  status.update({Map: 'pier'});
  await until(async () => (await ask('dqp')).info.Map === 'pier');
  t.like(await ask('dqp', {previous: first}), {
    info: {Map: 'pier'},
    dqp: {unchanged: false, rev: first.dqp.rev + 1},
  });
});

test('a large reply is fragmented, and compressed only on request', async (t) => {
  const gameState = {noise: noise(100)};
  const {host, ask} = await startHost(t, {gameState, playerList: makePlayers(50)});
  const request = {sections: ['game', 'players']};
  const plain = exchange(host, request);
  const gzipped = exchange(host, request, FLAG.acceptGzip);
  t.true(plain.every(({flags}) => flags === FLAG.fragmented));
  t.true(
    gzipped.every(({flags}) => flags === (FLAG.fragmented | FLAG.gzip)) && gzipped.length < plain.length,
  );
  t.deepEqual(JSON.parse(Buffer.concat(plain.map(({payload}) => payload))).sections.game, gameState);
  t.deepEqual((await ask('dqp', request)).dqp.sections.game, gameState);
});

test('a reply over the quota is an error, at which the client takes what fits one section at a time', async (t) => {
  const rules = {...noise(300)};
  const playerList = noise(550)
    .slice(300)
    .map((name) => ({name: name + hash('md5', name)}));
  const {host, status, ask} = await startHost(t, {gameState: {noise: noise(1000)}, rules, playerList});
  const [{type, payload}] = exchange(host, {sections: ['players', 'rules']}, FLAG.acceptGzip);
  t.deepEqual([type, JSON.parse(payload).code], [TYPE.error, 'quota']);
  const result = await ask('dqp', {players: true, rules: true, sections: ['game']});
  t.like(result, {rules, players: playerList, warnings: ['The section game was cut short.']});

  status.update({dqpInfo: {noise: noise(1000)}});
  await until(() =>
    ask('dqp').then(
      () => false,
      ({code}) => code === 'refused',
    ),
  );
});

test('replies are signed, the unchanged one included', async (t) => {
  const {ask} = await startHost(t, {Name: 'Kai’s 港'}, {secret: 'shared'});
  const previous = await ask('dqp', {secret: 'shared'});
  t.true((await ask('dqp', {secret: 'shared', previous})).dqp.unchanged);
  await t.throwsAsync(ask('dqp', {secret: 'wrong'}), {code: 'bad_signature'});
  await t.throwsAsync((await startHost(t)).ask('dqp', {secret: 'shared'}), {code: 'bad_signature'});
});

test('statistics give totals, and rows only with a way to find the key, which is never published', async (t) => {
  const publish = async (statistics, playerDetail) => {
    const {ask, errors} = await startHost(
      t,
      {playerList: [{name: 'Ann', userId: 1}]},
      {statistics: {tracker, ...statistics}, playerDetail},
    );
    const {sections} = (await ask('dqp', {sections: SECTION_NAMES})).dqp;
    t.notRegex(JSON.stringify(sections), /account|cheat/);
    return {...sections, errors};
  };
  const keyFormat = 'account:{userId}';
  const byDefault = await publish({keyFormat});
  t.like(byDefault.stats, {
    server: {players_now: 1},
    game: {kills: 7},
    schema: [{id: 'kills', kind: 'counter'}],
  });
  t.deepEqual(byDefault.player_stats, []);
  const keyless = await publish({perPlayer: true});
  t.deepEqual([keyless.player_stats, keyless.errors[0].code], [[], 'no_statistics_key']);
  t.deepEqual((await publish({perPlayer: true, keyFormat})).player_stats, [
    {name: 'Ann', userid: 1, values: {kills: 3}},
  ]);
  t.is(
    (await publish({perPlayer: true, keyFormat, resolveKey: () => 'account:2'})).player_stats[0].values.kills,
    4,
  );
  t.deepEqual((await publish({perPlayer: true, keyFormat}, 'count')).player_stats, []);
});

test('a game can state the members that dot-server-query sends', async (t) => {
  const facts = {serverLabel: 'eu-1', signon: 'a1b2c3d4e5f6', transport: 'enet', sessionsSeen: 41};
  const playerList = [{name: 'Ann'}, {name: 'Bo', state: 'loading'}];
  const {ask} = await startHost(t, {...facts, playerList}, {statistics: {}});
  t.like((await ask('dqp', {players: true, sections: ['stats']})).dqp.sections, {
    info: {server_id: 'eu-1', signon: 'a1b2c3d4e5f6', transport: 'enet'},
    players: [{state: 'spawned'}, {state: 'loading'}],
    stats: {server: {sessions_seen: 41}},
  });
});
