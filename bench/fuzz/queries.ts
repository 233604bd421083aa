// Our client and our host talk with no socket between them, and the fuzzer changes what one of them says.
import assert from 'node:assert/strict';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {codeOf} from '../../common/errors.ts';
import {asCount} from '../../protocol/server-info.ts';
import {QueryHost} from '../../sdk/host/host.ts';
import {PROTOCOL_CODE} from '../../sdk/protocols/index.ts';
import {Conversation} from '../../sdk/query/conversation.ts';
import {ServerStatus} from '../../sdk/status.ts';
import {DIALECTS} from './dialects.ts';

const CLIENT = {address: '127.0.0.1', port: 40_000};
const STRANGER = {address: '127.0.0.2', port: 40_000};
const EVERYTHING = {players: true, rules: true, teams: true, metrics: true, sections: ['teams', 'game']};
const DQP_HEADER_BYTES = 26;
const MAX_DATAGRAM_BYTES = 1472;
/** A2S's deprecated challenge request is four bytes shorter than its reply. */
const MAX_GAIN_BYTES = 4;
/** Challenge cookies expire, so the sample requests are recorded again after this many inputs. */
const INPUTS_PER_RECORDING = 2000;

/** Returns a function that hands the host a datagram and returns its replies. */
async function startHost(protocol) {
  const status = new ServerStatus({
    Port: 7777,
    Name: 'Dockside 東京',
    Map: 'ex_docks',
    MaxPlayers: 16,
    Tags: ['eu', 'pvp'],
    Custom: {rates: [1, 2]},
    playerList: [
      {name: 'ka', score: 3, pingMs: 20},
      {name: 'ri', bot: true},
    ],
    rules: Object.fromEntries(
      Array.from({length: protocol === 'a2s' ? 100 : 4}, (_, at) => [`sv_setting_${at}`, at]),
    ),
    teams: {red: {players: 1}},
    gameState: {round: 2},
    metrics: [60, 0.5],
    steam: {appId: 440, serverId: 1n, spectator: {port: 27_020, name: 'tv'}},
  });
  const faults = [];
  const rateLimit = {perSecond: 1e9, burst: 1e9};
  const host = await QueryHost.start(status, {
    sharedPort: 7777,
    lan: false,
    rateLimit,
    onError: (error) => faults.push(error),
  });
  return (datagram, from = CLIENT) => {
    const replies = [];
    host.handle(datagram, from, {send: (reply) => replies.push(reply)});
    if (faults.length > 0) throw faults.pop();
    return replies;
  };
}

/** Runs one whole query. Its timeout fires as soon as no datagram is left to deliver. */
export async function converse(protocol, answer) {
  const inbox = [];
  const options = {protocol, ...EVERYTHING};
  const conversation = new Conversation({ip: '127.0.0.1', port: 7777, hostname: 'localhost'}, options, {
    open: () => ({
      whenReady: (begin) => begin(),
      send: (request) => inbox.push(...answer(request)),
      afterReading() {},
      mayHaveDroppedReplySince: () => false,
    }),
  });
  let isOver = false;
  const asking = PROTOCOL_CODE[protocol].ask(conversation, options);
  asking.catch(() => {}).finally(() => (isOver = true));
  for (await nextTurn(); !isOver; await nextTurn()) {
    if (inbox.length > 0) conversation.receive(inbox.shift());
    else conversation.expire();
  }
  return {...(await asking), warnings: conversation.warnings};
}

/** Checks that the client returns a printable result of the documented types, or fails with a documented code. */
export const fuzzClient = (protocol) => async (tools) => {
  const {random, mutate} = tools;
  const ask = await startHost(protocol);
  function answer(request) {
    const replies = DIALECTS[protocol](ask(request), tools).flatMap((reply) => {
      if (random.chance(0.02)) return random.pick([[], [reply, reply]]);
      return [random.chance(reply.length > DQP_HEADER_BYTES ? 0.3 : 0.03) ? mutate.bytes(reply) : reply];
    });
    return random.chance(0.2) ? replies.reverse() : replies;
  }
  return async () => {
    try {
      const result = await converse(protocol, answer);
      checkResult(result);
      return result.warnings.length === 0;
    } catch (error) {
      if (!['timeout', 'bad_reply', 'refused'].includes(codeOf(error))) throw error;
      return false;
    }
  };
};

export function checkResult(result) {
  const {info, players = [], rules = {}} = result;
  const counts = [info.Players, info.MaxPlayers, info.Bots, info.Port];
  const texts = [
    info.Name ?? '',
    ...(info.Tags ?? []),
    ...players.map(({name}) => name),
    ...Object.values(rules),
  ];
  const numbers = players.flatMap(({score = 0, durationSeconds = 0}) => [score, durationSeconds]);
  assert(
    counts.every((count) => count === asCount(count)),
    'a count is out of bounds',
  );
  assert(
    texts.every((text) => typeof text === 'string'),
    'a text is not a string',
  );
  assert(numbers.every(Number.isFinite), "a player's number is not finite");
  JSON.stringify(result, (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

/**
 * Checks that the host never throws, sends no reply over one packet, and amplifies nothing for a sender without a
 * cookie.
 */
export const fuzzHost =
  (protocol) =>
  async ({random, mutate}) => {
    const ask = await startHost(protocol);
    let samples;
    let inputs = 0;
    return async () => {
      if (inputs++ % INPUTS_PER_RECORDING === 0) {
        samples = [];
        await converse(protocol, (request) => samples.push(request) && ask(request));
      }
      const sample = random.pick(samples);
      const [header, json] = [sample.subarray(0, DQP_HEADER_BYTES), sample.subarray(DQP_HEADER_BYTES)];
      const request =
        protocol === 'dqp' && random.chance(0.5)
          ? Buffer.concat([header, mutate.json(String(json))])
          : mutate.bytes(sample);
      const replies = ask(request);
      assert(
        replies.every(({length}) => length <= MAX_DATAGRAM_BYTES),
        'a reply is too large for one packet',
      );
      const gain = Buffer.concat(ask(request, STRANGER)).length - request.length;
      assert(gain <= MAX_GAIN_BYTES, 'a stranger got more than it sent');
      return replies.length > 0;
    };
  };
