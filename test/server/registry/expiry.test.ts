import test from 'ava';
import {onBothStores, TIMEOUT_MS} from '../../helpers/registry.ts';

const onBoth = onBothStores(test);
const MINUTE_MS = 60_000;
const mapLoad = {Event: 'mapLoad'};

onBoth('a timed heartbeat lasts one timeout, even while the server answers', async (t, store) => {
  const api = await store.open();
  await Promise.all([api.post(1), api.post(2)]);
  await api.check(1, 'online');
  await api.wait(TIMEOUT_MS - 1);
  t.deepEqual(await api.ports(), [1, 2]);
  await api.post(2);
  await api.wait(1);
  t.deepEqual(await api.ports(), [2]);
});

onBoth(
  'an event lasts one timeout even when offline, and then while not offline, for a day',
  async (t, store) => {
    const api = await store.open();
    await Promise.all([api.post(1, mapLoad), api.post(2, {Event: 'mapEnd'}), api.post(3, mapLoad)]);
    await api.check(1, 'online');
    await api.check(3, 'offline');
    await api.wait(TIMEOUT_MS - 1);
    t.deepEqual(await api.ports(), [1, 2, 3]);
    await api.wait(24 * 60 * MINUTE_MS - TIMEOUT_MS);
    t.deepEqual(await api.ports(), [1, 2]);
    await api.wait(1);
    t.deepEqual(await api.ports(), []);
  },
);

onBoth('an event’s server that went offline returns if it answers within ten minutes', async (t, store) => {
  const api = await store.open();
  for (const port of [1, 2]) {
    await api.post(port, mapLoad);
    await api.check(port, 'offline');
  }
  await api.wait(TIMEOUT_MS);
  t.deepEqual(await api.ports(), []);
  await api.wait(10 * MINUTE_MS - 1);
  await api.check(1, 'online');
  await api.wait(1);
  await api.check(2, 'online');
  t.deepEqual(await api.ports(), [1]);
});

onBoth('a shutdown removes a server at once, and no late answer brings it back', async (t, store) => {
  const api = await store.open();
  await api.post(1, {...mapLoad, Details: {a: 1}});
  await api.post(1, {Event: 'shutdown'});
  await api.check(1, 'online', undefined, '127.0.0.1', 1);
  t.deepEqual(await api.ports(), []);
  t.deepEqual(await store.sql('SELECT endpoint FROM muster_details'), []);
});

onBoth('after a time in which no API listened, expiry waits one full timeout', async (t, store) => {
  const api = await store.open();
  await api.post(1);
  store.skip(10 * MINUTE_MS);
  await api.registry.sweep();
  await api.wait(TIMEOUT_MS - 1);
  t.deepEqual(await api.ports(), [1]);
  await api.wait(1);
  t.deepEqual(await api.ports(), []);
});

onBoth('the feed is kept for minutes only', async (t, store) => {
  const api = await store.open();
  await api.post(1, mapLoad);
  await api.wait(5 * MINUTE_MS);
  t.deepEqual(await store.sql('SELECT step FROM muster_feed'), []);
});
