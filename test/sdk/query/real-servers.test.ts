import {gzipSync} from 'node:zlib';
import test from 'ava';
import fc from 'fast-check';
import {encodeChallenge} from '../../../protocol/a2s/messages.ts';
import {decodePacket, encodePacket, FLAG, TYPE} from '../../../protocol/dqp/packet.ts';
import {signBody} from '../../../protocol/dqp/signature.ts';
import {
  bytes,
  BZIP2_BOMB,
  COMPRESSED_RULES,
  GOLDSRC_INFO,
  PLAIN_INFO,
  RULES,
  split,
} from '../../helpers/a2s-samples.ts';
import {damaged, SEEDED} from '../../helpers/datagrams.ts';
import {
  hex,
  makePlayers,
  openClient,
  PATIENT,
  repliesTo,
  startHost,
  startScriptedServer,
} from '../../helpers/query.ts';

const COMPRESSED = {id: 0x8000_0001};

async function ask(t, respond, options) {
  return openClient(t).query(await startScriptedServer(t, respond), {...PATIENT, ...options});
}

const askRules = (t, datagrams) =>
  ask(t, (request) => (request[4] === 0x54 ? [PLAIN_INFO] : datagrams), {protocol: 'a2s', rules: true});

function dqpReply(request, payload, fields) {
  const {transactionId} = decodePacket(request);
  return encodePacket({type: TYPE.result, transactionId, payload: Buffer.from(payload), ...fields});
}

for (const [name, datagrams] of Object.entries({
  'Source parts, out of order': split(RULES, 'source').reverse(),
  'Source parts without a size': split(RULES, 'sizeless'),
  'GoldSrc parts': split(RULES, 'goldSrc', COMPRESSED),
  'one bzip2 part without a size': split(COMPRESSED_RULES, 'sizeless', {...COMPRESSED, size: 1000}),
  'several bzip2 parts': split(COMPRESSED_RULES, 'source', COMPRESSED),
  'one datagram of 60 KB, behind a reply that was not asked for': [
    PLAIN_INFO,
    Buffer.concat([RULES, Buffer.alloc(60_000)]),
  ],
})) {
  test(`A2S rules are read from ${name}`, async (t) => {
    t.deepEqual((await askRules(t, datagrams)).rules, {sv_gravity: '800', motd: 'Grüße\nall'});
  });
}

test('a bzip2 bomb, a wrong checksum and a huge length cost only the rules', async (t) => {
  const edited = (place) => Buffer.from(COMPRESSED_RULES).fill(0x7f, place, place + 1);
  for (const [data, problem] of [
    [BZIP2_BOMB, /longer than it says/],
    [edited(4), /checksum/],
    [edited(3), /larger than/],
  ]) {
    const {info, rules, warnings} = await askRules(t, split(data, 'source', COMPRESSED));
    t.deepEqual([info.Name, rules], ['Dock', undefined]);
    t.regex(warnings[0], problem);
  }
});

test('the obsolete info counts only when no current one follows', async (t) => {
  t.is((await ask(t, () => [GOLDSRC_INFO], {protocol: 'a2s'})).info.Name, 'Old');
  t.is(
    (await ask(t, () => [GOLDSRC_INFO, hex('ffffffff 44 00'), PLAIN_INFO], {protocol: 'a2s'})).info.Name,
    'Dock',
  );
});

test('a server that sends no lists is still up, and one that needs the deprecated challenge is read', async (t) => {
  const respond = (request) => {
    if (request[4] === 0x54) return [PLAIN_INFO];
    if (request[4] === 0x57) return [encodeChallenge(9)];
    return request.equals(hex('ffffffff 55 09000000'))
      ? [bytes(['ffffffff 44 01 00'], '', ['ffffffff 000080bf'])]
      : [];
  };
  const result = await ask(t, respond, {
    protocol: 'a2s',
    players: true,
    rules: true,
    timeoutMs: 200,
    attempts: 4,
  });
  t.deepEqual(result.players, [{name: '', score: -1, durationSeconds: -1}]);
  t.deepEqual(result.warnings, ['The server did not send its rules.']);
});

test('endless challenges, endless parts and a gzip bomb are bad replies', async (t) => {
  let serial = 1;
  const hostile = [
    ['a2s', () => [encodeChallenge(serial++)]],
    [
      'a2s',
      () => Array.from({length: 30}, (_, id) => split(Buffer.alloc(2400), 'source', {id, size: 1200})[1]),
    ],
    ['dqp', (request) => [dqpReply(request, '', {type: TYPE.challenge, cookie: BigInt(serial++)})]],
    ['dqp', (request) => [dqpReply(request, '{', {fragmentCount: 17})]],
    ['dqp', (request) => [dqpReply(request, gzipSync(Buffer.alloc(5e6)), {flags: FLAG.gzip})]],
  ];
  for (const [protocol, respond] of hostile)
    await t.throwsAsync(ask(t, respond, {protocol}), {code: 'bad_reply'});
});

test('a DQP reply to another transaction is ignored, and an old signature is refused', async (t) => {
  const body = (name) => JSON.stringify({sections: {info: {name}}});
  const respond = (request) => [
    dqpReply(request, body('stray'), {transactionId: 2 ** 31}),
    dqpReply(request, signBody(body('ours'), 'key', 1000)),
  ];
  t.is((await ask(t, respond, {protocol: 'dqp'})).info.Name, 'ours');
  await t.throwsAsync(ask(t, respond, {protocol: 'dqp', secret: 'key'}), {
    code: 'bad_signature',
    message: /replay/,
  });
});

test('a restarted DQP server that reuses a revision is asked again in full', async (t) => {
  const serve = (etag) => (request) => {
    const {if_rev} = JSON.parse(decodePacket(request).payload);
    return [
      dqpReply(
        request,
        JSON.stringify({rev: 1, etag, ...(if_rev ? {unchanged: true} : {sections: {info: {name: etag}}})}),
      ),
    ];
  };
  const previous = await ask(t, serve('old'), {protocol: 'dqp'});
  t.is((await ask(t, serve('new'), {protocol: 'dqp', previous})).info.Name, 'new');
});

test('an SQP response in two packets, the last one first, is joined', async (t) => {
  const parts = [
    hex('01 00000009 0000 01 01 0007 0141 000000 1e61'),
    hex('01 00000009 0000 00 01 0008 0000000b 0003 0010'),
  ];
  const {info} = await ask(t, (request) => (request[0] === 0 ? [hex('00 00000009')] : parts), {
    protocol: 'sqp',
  });
  t.like(info, {Name: 'A', Players: 3, MaxPlayers: 16, Port: 7777});
});

for (const protocol of ['ping', 'a2s', 'dqp', 'sqp']) {
  test(`whatever damage ${protocol} replies take, a query ends in a result or in the server's fault`, async (t) => {
    const {host, client} = await startHost(t, {
      playerList: makePlayers(60),
      rules: {a: 1},
      teams: {red: {players: 1}},
    });
    let {seed} = SEEDED;
    const damage = (reply) => (seed++ % 3 === 0 ? fc.sample(damaged([reply]), {seed, numRuns: 1}) : [reply]);
    const server = await startScriptedServer(t, (request, peer) =>
      repliesTo(host, request, peer).flatMap(damage),
    );
    const options = {protocol, players: true, rules: true, teams: true, metrics: true, timeoutMs: 50};
    const outcomes = await Promise.all(
      Array.from({length: 200}, () =>
        client.query(server, options).then(
          () => 'result',
          ({code}) => code,
        ),
      ),
    );
    t.deepEqual(
      outcomes.filter((code) => !['result', 'timeout', 'bad_reply', 'refused'].includes(code)),
      [],
    );
    t.true(outcomes.includes('result'));
  });
}
