// The Quake 3 master reads mutated requests, and mutated answers to its challenge.
import assert from 'node:assert/strict';
import {readHeartbeat} from '../../protocol/heartbeat.ts';
import {Refusal} from '../../protocol/reply.ts';
import {harmless} from '../../protocol/text.ts';
import {Games} from '../../server/model/games.ts';
import {Quake3Master} from '../../server/quake3/master.ts';
import {ServerLists} from '../../server/quake3/server-lists.ts';
import {feedOf, quake3Settings} from '../../test/helpers/quake3-parts.ts';
import {ARENA_INFO, datagramOf, infoString, isLastOfList, NO_BUDGETS} from '../../test/helpers/quake3.ts';

const REQUESTS = [
  'heartbeat QuakeArena-1\n',
  'getservers 71 empty full',
  'getservers Nexuiz 3 gametype=dm\n',
  'getserversExt Quake3Arena 71 ffa ipv4 ipv6',
];
const INFO = {...ARENA_INFO, hostname: '^1Dock^xF80 <b>\xc3\xbc</b> [B]', bots: 1, g_needpass: 1};

export async function fuzzQuake3Master({random, mutate}) {
  const lists = new ServerLists(new Games(quake3Settings));
  await lists.follow(
    feedOf(Array.from({length: 300}, (_, at) => ({Port: at + 1, ...(at % 2 && {IP: '::1'})}))),
  );
  let [settle, fail, senders] = [undefined, undefined, 0];
  const master = new Quake3Master({
    settings: {...quake3Settings, quake3: NO_BUDGETS},
    lists,
    intake: {
      sender: (ip) => ({network: ip}),
      takeStatus: (_sender, {fields}) => assert.deepEqual(readHeartbeat(fields).fields, fields),
    },
    // A refusal is reported after its outcome, so the outcome waits for it.
    onOutcome: (outcome) => queueMicrotask(() => settle(outcome)),
    onRefusal(_peer, error) {
      if (!(error instanceof Refusal) || harmless(error.message) !== error.message) fail(error);
    },
  });

  async function send(datagram, peer) {
    const outcome = new Promise((resolve, reject) => ([settle, fail] = [resolve, reject]));
    return {replies: master.respond(datagram, peer), outcome: await outcome};
  }

  return async () => {
    // Each case has a sender of its own, so that no rate limit gets in the way.
    const peer = {ip: `10.${(++senders >> 16) & 255}.${(senders >> 8) & 255}.${senders & 255}`, port: 27_960};
    let sample = random.pick(REQUESTS);
    if (random.chance(0.6)) {
      const [getinfo] = (await send(datagramOf(REQUESTS[0]), peer)).replies;
      sample = `infoResponse\n${infoString({challenge: String(getinfo).split(' ')[1], ...INFO})}`;
    }
    const datagram = mutate.bytes(datagramOf(sample));
    const {replies, outcome} = await send(datagram, peer);
    const maxBytes = outcome === 'answered' ? 1400 : datagram.length;
    assert(
      replies.every(({length}) => length <= maxBytes),
      'a reply is too long',
    );
    assert(outcome !== 'answered' || isLastOfList(replies.at(-1)), 'a list has no end');
    assert(outcome !== 'listed' || sample.startsWith('infoResponse'), 'an unproven datagram was listed');
    return ['answered', 'challenged', 'listed'].includes(outcome);
  };
}
