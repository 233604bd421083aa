import test from 'ava';
import fc from 'fast-check';
import * as a2s from '../../../protocol/a2s/messages.ts';
import * as dqp from '../../../protocol/dqp/packet.ts';
import {PING} from '../../../protocol/ping.ts';
import * as sqp from '../../../protocol/sqp/packet.ts';
import {fourByteCookies} from '../../../sdk/host/request-limits.ts';
import {anyBytes, damaged, SEEDED} from '../../helpers/datagrams.ts';
import {hex, makePlayers, repliesTo, startHost} from '../../helpers/query.ts';

const DEPRECATED = [hex('ffffffff 57'), hex('ffffffff 69')];
const OPENINGS = [
  PING,
  ...DEPRECATED,
  ...['info', 'players', 'rules'].map((kind) => a2s.encodeRequest({kind})),
  ...[1, 2, 3].map((type) => dqp.encodePacket({type, transactionId: 1})),
  sqp.encodeChallenge(0),
];
const STRANGERS = [{address: '127.0.0.10'}, {port: 5001}];
const FULL = {playerList: makePlayers(200), rules: {a: 1}};

/** Queries that carry the cookies of `repliesTo`'s default sender. */
function provenQueries(host) {
  const challenge = a2s.decodeChallenge(repliesTo(host, DEPRECATED[0])[0]);
  const {cookie} = dqp.decodePacket(repliesTo(host, dqp.encodePacket({type: 2, transactionId: 1}))[0]);
  const token = sqp.decodeChallenge(repliesTo(host, sqp.encodeChallenge(0))[0]);
  const payload = Buffer.from('{"sections":["info","players"],"if_rev":1}');
  return [
    ...['info', 'players', 'rules'].map((kind) => a2s.encodeRequest({kind, challenge})),
    dqp.encodePacket({type: 1, flags: 4, transactionId: 1, cookie, payload}),
    sqp.encodeQuery({token, version: 2, chunks: 0x1f}),
  ];
}

test('no datagram makes the host fail, and an unproven sender never gets more than it sent', async (t) => {
  const {host, errors} = await startHost(t, FULL);
  const queries = provenQueries(host);
  const datagrams = fc.oneof(anyBytes(1500), damaged(OPENINGS), damaged(queries));
  fc.assert(
    fc.property(datagrams, fc.constantFrom(...STRANGERS, {address: '::1'}), (datagram, stranger) => {
      repliesTo(host, datagram);
      const isDeprecated = DEPRECATED.some((request) => request.equals(datagram.subarray(0, 5)));
      return (
        Buffer.concat(repliesTo(host, datagram, stranger)).length <=
        Math.max(datagram.length, isDeprecated ? 9 : 0)
      );
    }),
    {...SEEDED, numRuns: 5000},
  );
  t.deepEqual(errors, []);
  t.deepEqual(
    DEPRECATED.map((request) => repliesTo(host, request)[0].length),
    [9, 6],
  );
});

test('a cookie works from its own address and port alone', async (t) => {
  const {host} = await startHost(t, FULL);
  for (const query of provenQueries(host)) {
    const sizes = [{}, ...STRANGERS].map((sender) => Buffer.concat(repliesTo(host, query, sender)).length);
    t.deepEqual(
      sizes.map((size) => size > query.length),
      [true, false, false],
    );
  }
});

test('a cookie lasts from 30 to 60 seconds, however many others are issued', (t) => {
  const cookies = fourByteCookies();
  const peer = {ip: '127.0.0.1', port: 1};
  const cookie = cookies.issue(peer, 29_999);
  for (let port = 2; port < 3000; port++) cookies.issue({...peer, port}, 29_999);
  t.deepEqual(
    [59_999, 60_000].map((nowMs) => cookies.accepts(peer, cookie, nowMs)),
    [true, false],
  );
  t.false(fourByteCookies().accepts(peer, cookie, 29_999));
});

test('a reply is never answered', async (t) => {
  const {host} = await startHost(t, FULL);
  const replies = [...OPENINGS, ...provenQueries(host)].flatMap((request) => repliesTo(host, request));
  t.true(replies.length > 15);
  t.deepEqual(
    replies.flatMap((reply) => repliesTo(host, reply)),
    [],
  );
});

test('an address is limited, and forged datagrams in its name do not use up its queries', async (t) => {
  const {host} = await startHost(t, {}, {rateLimit: {perSecond: 0.001, burst: 5}});
  const [query] = provenQueries(host);
  const answered = (datagram, sender) =>
    Array.from({length: 20}, () => repliesTo(host, datagram, sender)).flat().length;
  t.is(answered(PING, {port: 6000}), 5);
  t.is(answered(query), 5);
  t.is(answered(PING, {address: '127.0.0.10'}), 5);
  t.is(answered(PING, {port: 0}), 0);
});
