import {Agent} from 'node:http';
import {setTimeout as sleep} from 'node:timers/promises';
import {request} from '../../test/helpers/http.ts';

/** Returns the function that posts one server's heartbeat to `url`, over connections that stay open. */
export function poster(run, url) {
  const agent = new Agent({keepAlive: true, maxSockets: 256});
  run.teardown(() => agent.destroy());
  return async ({ip, body}, changes) => {
    const options = {agent, headers: {'X-Real-IP': ip}, body: JSON.stringify({...body, ...changes})};
    const {status, bytes} = await request(`${url}/heartbeat`, options);
    if (status !== 200) throw new Error(`A heartbeat got ${status} ${bytes}`);
  };
}

export async function postAll(post, fleet) {
  const queue = fleet.values();
  await Promise.all(
    Array.from({length: 128}, async () => {
      for (const server of queue) await post(server);
    }),
  );
}

/** Calls `act(index)` at an even rate, however slowly the calls end, and waits for them all. */
export async function atRate(perSecond, seconds, act) {
  const startMs = performance.now();
  const calls = [];
  for (let index = 0; index < perSecond * seconds; index++) {
    const earlyMs = startMs + (index * 1000) / perSecond - performance.now();
    if (earlyMs > 0) await sleep(earlyMs);
    calls.push(act(index));
  }
  await Promise.all(calls);
}
