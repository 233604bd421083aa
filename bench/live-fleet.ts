import {Agent} from 'node:http';
import {setTimeout as sleep} from 'node:timers/promises';
import {request} from '../test/helpers/http.ts';
import {startPingResponder} from '../test/helpers/ping-responder.ts';
import {makeFleet} from './fleet.ts';
import {makeRandom} from './random.ts';

const RETRY_MS = 1000;

/** Servers take turns among 32 loopback /24s, since a checker goes by networks to tell its own trouble from theirs. */
function spreadAddress(index) {
  return `127.${1 + Math.floor(index / 8000)}.${index % 32}.${1 + (Math.floor(index / 32) % 250)}`;
}

/**
 * Game servers that answer `ping` and post to `urls`, each from a loopback address of its own. Every
 * `intervalMs` a server may change, or end and give its place to a newcomer. One in four posts only by events,
 * and one in three ends by crashing. `Custom.change` counts its changes, and shows which post a row holds.
 */
export function startLiveFleet(t, {urls, size, seed, intervalMs, changeChance, endChance, onEnd}) {
  const {below, chance} = makeRandom(seed);
  const samples = makeFleet(size, seed);
  const stopping = new AbortController();
  const rest = (ms) => sleep(ms, undefined, {signal: AbortSignal.any([stopping.signal])});
  const fleet = {
    /** The servers that are running, keyed by endpoint. */
    live: new Map(),
    started: 0,
    acknowledged: 0,
    refused: 0,
  };

  /** Tries the masters in turn, as a game server does, until one acknowledges the post. */
  async function post(server, heartbeat) {
    const options = {body: JSON.stringify(heartbeat), from: server.ip, agent: server.agent};
    for (let attempt = below(urls.length); ; attempt++) {
      const reply = await request(`${urls[attempt % urls.length]}/heartbeat`, options).catch(() => {});
      if (reply?.status === 200) return void fleet.acknowledged++;
      if (reply && reply.status !== 503) throw new Error(`A heartbeat got ${reply.status} ${reply.bytes}`);
      if (reply) fleet.refused++;
      await rest(reply ? RETRY_MS : 50);
    }
  }

  async function postStatus(server) {
    const Event = server.isTimed ? undefined : 'mapLoad';
    await post(server, {...server.body, Event, Custom: {change: server.change}});
    server.acknowledgedChange = server.change;
  }

  function change(server) {
    server.change++;
    server.body.Players = below(server.body.MaxPlayers + 1);
    if (server.body.Details) server.body.Details = {mods: 'mod '.repeat(below(1000))};
  }

  async function liveOneLife(sample, nextTurn) {
    const ip = spreadAddress(fleet.started++);
    let closeSocket;
    const responder = await startPingResponder({teardown: (action) => (closeSocket = action)}, ip);
    const server = {
      ip,
      endpoint: `${ip}:${sample.Port}`,
      body: {...sample, SQPPort: responder.port, Details: chance(0.1) ? {mods: 'none'} : undefined},
      isTimed: chance(0.75),
      responder,
      agent: new Agent({keepAlive: true}),
      change: 1,
      acknowledgedChange: 0,
    };
    try {
      fleet.live.set(server.endpoint, server);
      await postStatus(server);
      for (await nextTurn(); !chance(endChance); await nextTurn()) {
        if (chance(changeChance)) change(server);
        if (server.isTimed || server.change > server.acknowledgedChange) await postStatus(server);
      }
      fleet.live.delete(server.endpoint);
      const hasCrashed = chance(1 / 3);
      if (!hasCrashed) await post(server, {Port: sample.Port, Event: 'shutdown'});
      onEnd?.(server, hasCrashed);
    } finally {
      closeSocket();
      server.agent.destroy();
    }
  }

  async function keepPlaceFilled({body}, index) {
    // Each server keeps its own offset within the interval. Otherwise they would all post at once after an outage.
    let turnMs = performance.now() + (index / size - 1) * intervalMs;
    function nextTurn() {
      turnMs += intervalMs * Math.max(1, Math.ceil((performance.now() - turnMs) / intervalMs));
      return rest(Math.max(0, turnMs - performance.now()));
    }
    try {
      await nextTurn();
      for (;;) await liveOneLife(body, nextTurn);
    } catch (error) {
      if (!stopping.signal.aborted) throw error;
    }
  }

  samples.forEach(keepPlaceFilled);
  t.teardown(() => stopping.abort());
  return fleet;
}
