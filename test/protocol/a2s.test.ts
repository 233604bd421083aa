import test from 'ava';
import fc from 'fast-check';
import {appIdOf, decodeInfo, encodeInfo} from '../../protocol/a2s/info.ts';
import {decodePlayers, decodeRules, encodePlayers, encodeRules} from '../../protocol/a2s/lists.ts';
import {decodeChallenge, decodeRequest, encodeChallenge, encodeRequest} from '../../protocol/a2s/messages.ts';
import {a2sServerInfo, dqpPortOf, formatKeywords} from '../../protocol/a2s/server-info.ts';
import {isSplit, SplitJoiner, splitMessage} from '../../protocol/a2s/split.ts';
import {bytes, GOLDSRC_INFO, PLAIN_INFO, RULES, split} from '../helpers/a2s-samples.ts';
import {anyBytes, damaged, SEEDED, shortText} from '../helpers/datagrams.ts';

const byte = fc.nat(255);
const word = fc.nat(65_535);
const u64 = fc.bigInt(0n, 2n ** 64n - 1n);
const record = (model, options) => fc.record(model, {noNullPrototype: true, ...options});
const base = decodeInfo(PLAIN_INFO);

function join(datagrams, maxBytes = 1e6) {
  const joiner = new SplitJoiner(maxBytes);
  return datagrams.map((datagram) => joiner.add(datagram)).find(Boolean);
}

test('requests and challenges survive a round trip', (t) => {
  fc.assert(
    fc.property(
      fc.constantFrom('info', 'players', 'rules'),
      fc.integer({min: 1, max: 2 ** 32 - 2}),
      (kind, challenge) => {
        t.deepEqual(decodeRequest(encodeRequest({kind, challenge})), {kind, challenge});
        t.deepEqual(decodeRequest(encodeRequest({kind})), {kind, challenge: undefined});
        t.is(decodeChallenge(encodeChallenge(challenge)), challenge);
      },
    ),
    SEEDED,
  );
});

test('info survives a round trip with any set of extra fields', (t) => {
  const always = record({
    ...{name: shortText, map: shortText, folder: shortText, game: shortText, version: shortText},
    ...{
      protocol: byte,
      players: byte,
      maxPlayers: byte,
      bots: byte,
      hasPassword: fc.boolean(),
      vac: fc.boolean(),
    },
    serverType: fc.constantFrom('d', 'l', 'p'),
    environment: fc.constantFrom('l', 'w', 'm'),
  });
  const app = fc.oneof(
    record({appId: word.filter((id) => id !== 2400)}),
    record({appId: fc.constant(2400), theShip: record({mode: byte, witnesses: byte, durationSeconds: byte})}),
  );
  const extras = record(
    {
      port: word,
      steamId: u64,
      spectator: record({port: word, name: shortText}),
      keywords: shortText,
      gameId: u64,
    },
    {requiredKeys: []},
  );
  fc.assert(
    fc.property(always, app, extras, (...parts) => {
      const info = Object.assign({}, ...parts);
      t.deepEqual(decodeInfo(encodeInfo(info)), info);
    }),
    SEEDED,
  );
});

test('players and rules survive a round trip', (t) => {
  const player = record({name: shortText, score: fc.integer(), durationSeconds: fc.float({noNaN: true})});
  fc.assert(
    fc.property(fc.array(player), fc.array(fc.tuple(shortText, shortText)), (players, rules) => {
      t.deepEqual(decodePlayers(encodePlayers(players)), {entries: players, isCutShort: false});
      t.deepEqual(decodeRules(encodeRules(rules)), {entries: rules, isCutShort: false});
      const aboard = players.map((one, deaths) => ({...one, deaths, money: one.score}));
      t.deepEqual(decodePlayers(encodePlayers(aboard, true), true).entries, aboard);
    }),
    SEEDED,
  );
});

test('a message is joined from parts of any format, in any order, with repeats', (t) => {
  const cases = fc
    .tuple(
      anyBytes(250),
      fc.constantFrom('source', 'sizeless', 'goldSrc'),
      fc.constantFrom(1, 0x8001, 0x7fff_ffff),
    )
    .chain(([body, format, id]) => {
      const message = Buffer.concat([RULES, body]);
      const parts = split(message, format, {id});
      return fc.tuple(
        fc.constant(message),
        fc.shuffledSubarray([...parts, ...parts], {minLength: parts.length * 2}),
      );
    });
  fc.assert(
    fc.property(cases, ([message, parts]) => void t.deepEqual(join(parts), message)),
    SEEDED,
  );
});

test('our split replies suit the strictest clients', (t) => {
  const message = encodeRules(Array.from({length: 5000}, (_, index) => [`rule_${index}`, 'value']));
  t.false(decodeRules(message).isCutShort, 'the count is that of the rules that fit');
  for (const serial of [0, 0x7ffe, 0x7fff, 0x8000, 2 ** 31]) {
    const parts = splitMessage(message, serial);
    t.is(parts.length, 16);
    t.true(parts.every((part) => part.length <= 1400 && part.readUInt32LE(4) < 0x8000));
    t.deepEqual(join(parts), message);
  }
});

test('parts that never make a whole cannot pile up', (t) => {
  const strays = Array.from({length: 100}, (_, id) => split(RULES, 'source', {id})[1]);
  t.throws(() => join(strays, 4096), {code: 'bad_reply'});
});

test('counts are clamped, a large app ID moves to the game ID, and text is cut between characters', (t) => {
  const info = decodeInfo(
    encodeInfo({
      ...base,
      players: 256,
      bots: -1,
      appId: 252_490,
      gameId: 252_490n,
      name: 'é'.repeat(200),
      map: 'a\0b',
    }),
  );
  t.like(info, {players: 255, bots: 0, appId: 0, name: 'é'.repeat(127), map: 'ab'});
  t.is(appIdOf(info), 252_490);
});

test('extra fields are read in their wire order', (t) => {
  const extras = bytes(['f1 611e 0100000000000080 621e'], 'TV', 'a, b,', ['0a00000000000000']);
  const info = decodeInfo(Buffer.concat([PLAIN_INFO, extras]));
  t.like(info, {port: 7777, steamId: 2n ** 63n + 1n, spectator: {port: 7778, name: 'TV'}, gameId: 10n});
  t.like(a2sServerInfo(info), {
    Name: 'Dock',
    Players: 4,
    Bots: 1,
    MaxPlayers: 16,
    Port: 7777,
    Tags: ['a', 'b'],
  });
});

test('the obsolete info is read with, without, and with only the claim of a mod', (t) => {
  t.like(decodeInfo(GOLDSRC_INFO), {
    name: 'Old',
    players: 3,
    serverType: 'd',
    environment: 'w',
    vac: true,
    bots: undefined,
  });
  const start = GOLDSRC_INFO.subarray(0, -2);
  const modded = decodeInfo(bytes(start, ['01'], 'site', '', ['00 02000000 00040000 01 00 01 02']));
  t.like(modded, {
    mod: {website: 'site', version: 2, sizeBytes: 1024, multiplayerOnly: true},
    vac: true,
    bots: 2,
  });
  t.like(decodeInfo(bytes(start, ['01 01 02'])), {mod: undefined, vac: true, bots: 2});
});

test('games that keep the truth elsewhere are understood', (t) => {
  t.like(a2sServerInfo({...base, gameId: 252_490n, bots: 0, keywords: 'mp575,cp547,pve'}), {
    Players: 547,
    MaxPlayers: 575,
    Tags: ['pve'],
  });
  t.like(a2sServerInfo({...base, keywords: 'cp3'}), {Players: 4, Tags: ['cp3']});
  t.is(a2sServerInfo({...base, players: 0, bots: 1}).Players, 0);
  t.true(a2sServerInfo({...base, gameId: 393_380n}, {Password_b: 'true'}).HasPassword);
  const rules = {
    bat_name_s: 'Real',
    bat_player_count_s: '9',
    bat_max_players_i: '10',
    bat_has_password_s: 'Y',
  };
  t.like(a2sServerInfo({...base, gameId: 489_940n}, rules), {
    Name: 'Real',
    Players: 9,
    MaxPlayers: 10,
    HasPassword: true,
  });
});

test('a list that ends early keeps its whole entries, and binary rules do not shift the rest', (t) => {
  t.deepEqual(decodeRules(RULES.subarray(0, -3)), {entries: [['sv_gravity', '800']], isCutShort: true});
  t.deepEqual(decodeRules(bytes(['ffffffff 45 0200 0101 00 9bc5 00'], 'a', 'b')).entries, [
    ['\x01\x01', '\ufffd\ufffd'],
    ['a', 'b'],
  ]);
});

test("many tags never push DQP's port out of the keywords", (t) => {
  const keywords = formatKeywords(Array(32).fill('ü'.repeat(16)), {
    players: 1,
    maxPlayers: 2,
    dqpPort: 27_015,
  });
  t.true(Buffer.byteLength(keywords) <= 255);
  t.is(dqpPortOf(decodeInfo(encodeInfo({...base, keywords}))), 27_015);
});

test('a damaged message decodes, or is refused as a bad reply', (t) => {
  const parts = ['source', 'sizeless', 'goldSrc'].flatMap((format) => split(RULES, format));
  const samples = [PLAIN_INFO, GOLDSRC_INFO, RULES, encodeRequest({kind: 'info', challenge: 5}), ...parts];
  const decoders = [
    decodeRequest,
    decodeChallenge,
    (message) => a2sServerInfo(decodeInfo(message)),
    decodeRules,
    (message) => decodePlayers(message, true),
  ];
  fc.assert(
    fc.property(fc.array(damaged(samples), {minLength: 1}), (datagrams) => {
      const reads = [
        ...decoders.map((decode) => () => datagrams.map((one) => decode(one))),
        () => join(datagrams.filter(isSplit)),
      ];
      for (const read of reads) {
        try {
          read();
        } catch (error) {
          t.is(error.code, 'bad_reply');
        }
      }
    }),
    SEEDED,
  );
});
