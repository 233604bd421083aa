import test from 'ava';
import fc from 'fast-check';
import * as chunks from '../../protocol/sqp/chunks.ts';
import * as packet from '../../protocol/sqp/packet.ts';
import {anyBytes, damaged, SEEDED, shortText} from '../helpers/datagrams.ts';
import {hex} from '../helpers/query.ts';

const word = fc.nat(65_535);
const u32 = fc.integer({min: 0, max: 2 ** 32 - 1});
const plain = {noNullPrototype: true};
const read = (body, reader) => chunks.decodeFirstChunk(chunks.encodeChunks([body]), reader);

test('a response has the documented layout', (t) => {
  const info = chunks.encodeInfo({
    players: 2,
    maxPlayers: 300,
    name: 'é',
    gameType: '',
    buildId: '1',
    map: 'm',
    port: 7777,
  });
  t.deepEqual(
    packet.encodeResponse(0x01020304, chunks.encodeChunks([info, chunks.encodeMetrics([2])])),
    hex('01 01020304 0001 00 00 001b 0000000e 0002 012c 02c3a9 00 0131 016d 1e61 00000005 01 40000000'),
  );
});

test('packets survive a round trip', (t) => {
  fc.assert(
    fc.property(u32, word, fc.nat(255), anyBytes(), (token, version, mask, data) => {
      t.is(packet.decodeChallenge(packet.encodeChallenge(token)), token);
      const query = {token, version, chunks: mask};
      t.deepEqual(packet.decodeQuery(packet.encodeQuery(query)), query);
      t.deepEqual(packet.decodeResponse(packet.encodeResponse(token, data), token), {
        replyId: token,
        index: 0,
        count: 1,
        data,
      });
      t.is(packet.decodeResponse(packet.encodeResponse(token, data), token + 1), undefined);
    }),
    SEEDED,
  );
});

test('chunks survive a round trip', (t) => {
  const texts = {name: shortText, gameType: shortText, buildId: shortText, map: shortText};
  fc.assert(
    fc.property(
      fc.record({players: word, maxPlayers: word, port: word, ...texts}, plain),
      fc.dictionary(shortText, shortText, plain),
      fc.array(fc.record({name: shortText, score: u32}, plain)),
      fc.array(fc.float(), {maxLength: 25}),
      (info, rules, records, metrics) => {
        t.deepEqual(read(chunks.encodeInfo(info), chunks.readInfo), info);
        t.deepEqual(read(chunks.encodeRules(rules, 1e6), chunks.readRules), rules);
        t.deepEqual(read(chunks.encodeRecords(records, 1e6), chunks.readRecords), records);
        t.deepEqual(read(chunks.encodeMetrics(metrics), chunks.readMetrics), metrics);
      },
    ),
    SEEDED,
  );
});

const EVERY_TYPE = hex(
  '0161 00 01  0162 01 0002  0163 02 00000003  0164 03 8000000000000000  0165 04 0178  0166 05 3fc00000',
);

test('every type of value is read, and an unknown one is refused', (t) => {
  t.deepEqual(read(EVERY_TYPE, chunks.readRules), {
    a: '1',
    b: '2',
    c: '3',
    d: '9223372036854775808',
    e: 'x',
    f: '1.5',
  });
  t.throws(() => read(hex('0161 06 00'), chunks.readRules), {code: 'bad_reply'});
});

test('a damaged chunk decodes, or is refused as a bad reply', (t) => {
  const samples = [
    EVERY_TYPE,
    chunks.encodeRecords([{name: 'a', score: 1}], 100),
    chunks.encodeMetrics([1, 2]),
  ];
  fc.assert(
    fc.property(damaged(samples), (body) => {
      for (const reader of [chunks.readInfo, chunks.readRules, chunks.readRecords, chunks.readMetrics]) {
        try {
          read(body, reader);
        } catch (error) {
          t.is(error.code, 'bad_reply');
        }
      }
    }),
    SEEDED,
  );
});
