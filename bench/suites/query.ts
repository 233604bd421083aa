import {createSocket} from 'node:dgram';
import {once} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {GameDig} from 'gamedig';
import * as a2s from '../../protocol/a2s/messages.ts';
import * as dqp from '../../protocol/dqp/packet.ts';
import {PING} from '../../protocol/ping.ts';
import * as sqp from '../../protocol/sqp/packet.ts';
import {QueryClient} from '../../sdk/query/client.ts';
import {start} from '../../test/helpers/process.ts';
import {alternate, median} from '../rig/rounds.ts';

const ROUND_MS = 600;
const CLIENT_SOCKETS = 8;
const IN_FLIGHT_PER_SOCKET = 8;
const SERVERS = 1000;
const CONCURRENCY = 100;
const PASSES = 3;

const dqpQuery = (cookie) =>
  dqp.encodePacket({
    type: dqp.TYPE.query,
    transactionId: 1,
    cookie,
    payload: Buffer.from('{"sections":["info"]}'),
  });

/** For each protocol: the request that gets a challenge, and the info query that answers it. */
const HANDSHAKES = {
  A2S: [
    a2s.encodeRequest({kind: 'info'}),
    (reply) => a2s.encodeRequest({kind: 'info', challenge: a2s.decodeChallenge(reply)}),
  ],
  DQP: [dqpQuery(0n), (reply) => dqpQuery(dqp.decodePacket(reply).cookie)],
  SQP: [
    sqp.encodeChallenge(0),
    (reply) => sqp.encodeQuery({token: sqp.decodeChallenge(reply), version: 1, chunks: 1}),
  ],
  ping: [PING, () => PING],
};

export default async function measure(run) {
  await run.scope(measureHost);
  await run.scope(measureClient);
}

async function measureHost(run) {
  const [[echo], [host]] = await Promise.all([startServers(run, 'echo', 1), startServers(run, 'host', 1)]);
  for (const [name, handshake] of Object.entries(HANDSHAKES)) {
    const [ours, bare] = await alternate(
      () => repliesPerSecond(host, handshake),
      () => repliesPerSecond(echo, [handshake[0], () => handshake[0]]),
    );
    run.report({
      name: name === 'ping' ? 'pings answered' : `${name} info queries answered, challenge held`,
      value: median(ours, 'perSecond'),
      unit: 'a second',
      baseline: {name: 'an echo with the same batched sends', value: median(bare, 'perSecond')},
      target: ['A2S', 'DQP'].includes(name) ? {atLeast: 0.6} : undefined,
    });
  }
}

async function measureClient(run) {
  const ports = await startServers(run, 'host', SERVERS);
  const client = new QueryClient();
  run.teardown(() => client.close());
  const gamedig = new GameDig();
  const host = '127.0.0.1';
  const askWithOurs = async (port) =>
    (await client.query({host, port}, {protocol: 'a2s', players: true, rules: true})).players;
  const askWithGamedig = async (port) =>
    (await gamedig.query({type: 'protocol-valve', host, port, givenPortOnly: true, requestRules: true})).raw
      .players;
  const [ours, theirs] = await alternate(
    () => askAll(ports, askWithOurs),
    () => askAll(ports, askWithGamedig),
  );
  const job = `A2S info, players and rules from ${SERVERS} ports of one query host, ${CONCURRENCY} at a time`;
  run.report({
    name: job,
    value: median(ours, 'perSecond'),
    unit: 'ports a second',
    baseline: {name: 'gamedig', value: median(theirs, 'perSecond')},
    target: {atLeast: 3},
  });
  // The figure above includes the servers' own work, especially when they share a core with the client.
  run.report({
    name: `${job}, by the client's CPU time`,
    value: median(ours, 'perCpuSecond'),
    unit: 'ports a second',
    baseline: {name: 'gamedig', value: median(theirs, 'perCpuSecond')},
  });

  const socket = createSocket('udp4').on('message', () => {});
  run.teardown(() => socket.close());
  run.report({
    name: 'CPU for 500 pings a second',
    value: await percentOfCore(ports, (port) => client.query({host, port}, {protocol: 'ping', attempts: 1})),
    unit: '% of a core',
    baseline: {
      name: 'a bare node:dgram socket',
      value: await percentOfCore(ports, (port) => socket.send(PING, port, host)),
    },
  });
}

/** Starts servers in a process of their own, and returns their ports. */
async function startServers(run, kind, count) {
  const script = fileURLToPath(new URL('../rig/query-servers.ts', import.meta.url));
  const program = start(run, process.execPath, [...process.execArgv, script, kind, String(count)]);
  return JSON.parse((await program.printed(/^\[.*\]$/m))[0]);
}

async function repliesPerSecond(port, [opening, toQuery]) {
  const clients = await Promise.all(
    Array.from({length: CLIENT_SOCKETS}, async () => {
      const socket = createSocket('udp4');
      socket.connect(port, '127.0.0.1', () => socket.send(opening));
      const [challenge] = await once(socket, 'message', {signal: AbortSignal.timeout(5000)});
      return {socket, query: toQuery(challenge), challenge};
    }),
  );
  let replies = 0;
  for (const {socket, query, challenge} of clients) {
    socket.on('message', (reply) => {
      // If the server sends another challenge, the query has not been answered.
      if (query === opening || reply.length > challenge.length) replies++;
      socket.send(query);
    });
    for (let sent = 0; sent < IN_FLIGHT_PER_SOCKET; sent++) socket.send(query);
  }
  const startMs = performance.now();
  await sleep(ROUND_MS);
  const perSecond = (replies * 1000) / (performance.now() - startMs);
  for (const {socket} of clients) socket.close();
  return {perSecond};
}

/** Makes several passes, so that each client pays for collecting its own garbage and not the other's. */
async function askAll(ports, fetchPlayers) {
  const start = {cpu: process.cpuUsage(), ms: performance.now()};
  for (let pass = 0; pass < PASSES; pass++) {
    const queue = ports.values();
    await Promise.all(
      Array.from({length: CONCURRENCY}, async () => {
        for (const port of queue) {
          if (!(await fetchPlayers(port))?.length) throw new Error(`Port ${port} listed no players.`);
        }
      }),
    );
  }
  const {user, system} = process.cpuUsage(start.cpu);
  const asked = PASSES * ports.length;
  return {
    perSecond: (asked * 1000) / (performance.now() - start.ms),
    perCpuSecond: (asked * 1e6) / (user + system),
  };
}

/** Queries at the checker's pace, 100 servers every 200 ms. The first half is a warm-up. */
async function percentOfCore(ports, ping) {
  let before;
  for (let tick = 0; tick < 50; tick++) {
    if (tick === 25) before = {cpu: process.cpuUsage(), ms: performance.now()};
    const first = (tick * 100) % ports.length;
    await Promise.all([sleep(200), ...ports.slice(first, first + 100).map(ping)]);
  }
  const {user, system} = process.cpuUsage(before.cpu);
  return (user + system) / 10 / (performance.now() - before.ms);
}
