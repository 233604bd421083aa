import test from 'ava';
import {makePublisher, OFFICIAL_KEY, onBothStores, TIMEOUT_MS} from '../../helpers/registry.ts';

const onBoth = onBothStores(test);
const range = (count) => Array.from({length: count}, (_, index) => index + 1);
const owner = {Secret: 'the secret of the owner'};
const neighbour = {Secret: 'the secret of a neighbour'};

onBoth(
  'offline servers that keep posting neither block a live neighbour nor take turns',
  async (t, store) => {
    const api = await store.open();
    await Promise.all(range(64).map((port) => api.post(port)));
    for (const port of range(64)) await api.check(port, 'offline');
    t.is((await api.post(100)).kind, 'listed');
    await api.check(100, 'online');
    const listed = await api.ports();
    const outcomes = await Promise.all(range(64).map((port) => api.post(port)));
    t.is(outcomes.filter(({kind}) => kind === 'refused').length, 1);
    t.deepEqual(await api.ports(), listed);
    t.is((await api.post(101)).kind, 'listed');
  },
);

for (const [how, events] of [
  ['end', ['mapLoad', 'mapEnd']],
  ['crash', ['mapLoad']],
]) {
  onBoth(`matches that ${how} are not kept by the next one on their query port`, async (t, store) => {
    const api = await store.open({maxServersPerIP: 4});
    await api.post(99, {Event: 'mapLoad', SQPPort: 1});
    for (const port of range(6)) {
      await api.wait(how === 'end' ? 1000 : TIMEOUT_MS);
      for (const Event of port === 6 ? ['mapLoad'] : events)
        t.is((await api.post(port, {Event})).kind, 'listed');
      await api.check(port, 'online');
    }
    await api.wait(how === 'end' ? TIMEOUT_MS : 60 * TIMEOUT_MS);
    t.deepEqual(await api.ports(), [6, 99]);
  });
}

onBoth('while its owner posts, only its Secret changes or removes a server', async (t, store) => {
  const api = await store.open();
  for (let round = 0; round < 5; round++) {
    await api.post(1, owner);
    await api.wait(TIMEOUT_MS / 3);
    for (const fields of [{}, neighbour, {Event: 'shutdown'}, {Event: 'shutdown', ...neighbour}])
      t.is((await api.post(1, fields)).kind, 'reserved');
    await api.check(1, 'online');
    t.deepEqual(await api.ports(), [1]);
  }
  t.is((await api.post(1, {Event: 'shutdown', ...owner})).kind, 'removed');
  t.deepEqual(await api.ports(), []);
});

onBoth(
  'a server that restarts with a new Secret is told when to return, within a timeout',
  async (t, store) => {
    const api = await store.open();
    await api.post(1, {...owner, Event: 'mapLoad'});
    await api.check(1, 'online');
    const {waitMs} = await api.post(1, neighbour);
    t.true(waitMs * 1.2 < TIMEOUT_MS);
    await api.wait(waitMs);
    t.is((await api.post(1, neighbour)).kind, 'listed');
  },
);

onBoth('knowing the Secret of an official server adds no address to its entry', async (t, store) => {
  const api = await store.open();
  await api.post(1, {...owner, APIKey: OFFICIAL_KEY}, '::1');
  await api.post(1, owner, '127.0.0.2');
  await api.check(1, 'online', undefined, '127.0.0.2');
  t.like((await makePublisher(api.registry).publish()).Servers, [
    {IP: '::1', IsOfficial: true, Addresses: undefined},
  ]);
});
