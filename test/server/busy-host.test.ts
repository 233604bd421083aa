import {setTimeout as sleep} from 'node:timers/promises';
import test from 'ava';
import {startMaster} from '../helpers/master.ts';
import {until} from '../helpers/wait.ts';

const DEFAULT_LIMITS = {heartbeatRatePerSecond: 5, heartbeatBurst: 20};

test('64 separate servers on one address are all listed through nginx, stay, and leave at once', async (t) => {
  const server = {...DEFAULT_LIMITS, serverTimeoutSeconds: 8};
  const master = await startMaster(t, {roles: ['api', 'publisher'], nginx: true, server});
  const ports = Array.from({length: 64}, (_, index) => 7000 + index);
  const accepted = new Map();
  let isPlaying = true;
  t.teardown(() => void (isPlaying = false));

  /** Posts as a thin kit does, one server at a time: again soon after a success, and as told after a refusal. */
  async function play(Port) {
    while (isPlaying) {
      const {status, headers} = await master.post({Port, Name: 'Busy', Players: accepted.get(Port)});
      if (status === 200) accepted.set(Port, (accepted.get(Port) ?? 0) + 1);
      await sleep(status === 200 ? 500 : headers['retry-after'] * 1000);
    }
  }
  const playing = Promise.all(ports.map(play));
  await master.listed((servers) => servers.length === 64);
  await until(() => ports.every((port) => accepted.get(port) >= 3), 'every server to be refreshed twice');
  t.is((await master.list()).Servers.length, 64);

  isPlaying = false;
  await playing;
  const replies = await Promise.all(ports.map((Port) => master.post({Event: 'shutdown', Port})));
  t.deepEqual(new Set(replies.map(({status}) => status)), new Set([200]));
  await master.listed((servers) => servers.length === 0);
});
