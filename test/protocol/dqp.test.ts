import test from 'ava';
import fc from 'fast-check';
import {parseBody, parseRequest, readSections} from '../../protocol/dqp/body.ts';
import {
  decodePacket,
  encodeFragments,
  encodePacket,
  FLAG,
  MAX_PAYLOAD_BYTES,
  TYPE,
} from '../../protocol/dqp/packet.ts';
import {signBody, verifyBody} from '../../protocol/dqp/signature.ts';
import {readLanIdentity} from '../../protocol/lan.ts';
import {Reassembly} from '../../protocol/reassembly.ts';
import {anyBytes, SEEDED} from '../helpers/datagrams.ts';
import {hex} from '../helpers/query.ts';

test('the header has the documented layout', (t) => {
  const packet = {
    type: TYPE.result,
    flags: 3,
    transactionId: 0x0a0b0c0d,
    responseId: 5,
    fragmentCount: 2,
    fragmentIndex: 1,
  };
  t.deepEqual(
    encodePacket({...packet, cookie: 0x1122334455667788n, payload: Buffer.from('{}')}),
    hex('44515031 81 03 0d0c0b0a 05000000 0200 0100 8877665544332211 7b7d'),
  );
});

test('a packet survives a round trip', (t) => {
  const u32 = fc.integer({min: 0, max: 2 ** 32 - 1});
  const packets = fc.record(
    {
      ...{type: fc.nat(255), flags: fc.nat(255), transactionId: u32, responseId: u32},
      ...{fragmentCount: fc.nat(65_535), fragmentIndex: fc.nat(65_535)},
      ...{cookie: fc.bigInt(0n, 2n ** 64n - 1n), payload: anyBytes()},
    },
    {noNullPrototype: true},
  );
  fc.assert(
    fc.property(packets, (packet) => void t.deepEqual(decodePacket(encodePacket(packet)), packet)),
    SEEDED,
  );
});

test('a payload of any allowed size is joined from its fragments, in any order', (t) => {
  const sizes = fc.oneof(fc.nat(MAX_PAYLOAD_BYTES), fc.constantFrom(1174, 1175, MAX_PAYLOAD_BYTES));
  fc.assert(
    fc.property(sizes, fc.nat(), (size, turn) => {
      const payload = Buffer.alloc(size, 'an odd length');
      const datagrams = encodeFragments({type: TYPE.result, transactionId: 1, payload});
      t.true(datagrams.length <= 16 && datagrams.every(({length}) => length <= 1200));
      datagrams.push(...datagrams.splice(0, turn % datagrams.length).reverse());
      const reassembly = new Reassembly(1e6);
      const joined = datagrams
        .map(decodePacket)
        .map(({flags, fragmentIndex: index, fragmentCount: count, payload: data}) => {
          t.is(flags, count > 1 ? FLAG.fragmented : 0);
          return reassembly.add({replyId: 0, index, count, data});
        });
      t.true(joined.at(-1).equals(payload));
    }),
    SEEDED,
  );
});

test('a signature holds for the exact text and secret alone', (t) => {
  const text = '{"rev":1,"x":0.0}';
  const signed = signBody(text, 'key', 1000, '0011223344556677');
  // printf '1000.0011223344556677.{"rev":1,"x":0.0}' | openssl dgst -sha256 -hmac key
  t.is(JSON.parse(signed).auth.sig, 'd61258c953679ace32722391c20f9db3af657b10e1c99ee601f68cd8e9105d22');
  t.is(verifyBody(signed, 'key'), 1000);
  t.is(verifyBody(signed, 'other'), undefined);
  t.is(verifyBody(text, 'key'), undefined);
  for (let place = 0; place < signed.length; place++) {
    const changed = signed.slice(0, place) + (signed[place] === '2' ? '3' : '2') + signed.slice(place + 1);
    t.is(verifyBody(changed, 'key'), undefined, changed);
  }
});

test('a request without usable sections asks for info', (t) => {
  for (const text of ['', ' \r\n', '{}', '{"sections":[]}', '{"sections":"rules"}'])
    t.deepEqual(parseRequest(text).sections, ['info']);
  for (const text of ['[]', 'null', '{']) t.is(parseRequest(text), undefined);
});

test('any JSON in any member reads as the right types, or as absent', (t) => {
  const anything = (names) =>
    fc.dictionary(fc.constantFrom(...names.split(' ')), fc.jsonValue({maxDepth: 2}));
  const lan = anything('instance query_protocol query_port address list_id');
  const info = fc
    .tuple(anything('name players max_players port tags query custom'), lan)
    .map(([rest, lan]) => ({...rest, lan}));
  const sections = fc.record({
    info,
    players: fc.array(anything('name score ping')),
    rules: fc.jsonValue({maxDepth: 2}),
  });
  fc.assert(
    fc.property(fc.oneof(fc.record({sections}), anything('rev etag sections unknown truncated')), (raw) => {
      const body = parseBody(JSON.stringify(raw));
      const {
        info: {Name = '', Players = 0, Tags = []},
        players = [],
        rules = {},
      } = readSections(body.sections);
      t.true(Number.isInteger(Players) && Players >= 0 && Players <= 65_535);
      const {instance = ''} = readLanIdentity(body.sections.info) ?? {};
      const texts = [
        Name,
        instance,
        ...Tags,
        ...players.map(({name}) => name),
        ...Object.values(rules),
        ...body.unknown,
      ];
      t.true(texts.every((text) => typeof text === 'string'));
    }),
    SEEDED,
  );
});

test('a body too deep to print is refused', (t) => {
  t.throws(() => parseBody(`{"sections":{"game":${'['.repeat(20_000)}${']'.repeat(20_000)}}}`), {
    code: 'bad_reply',
  });
});
