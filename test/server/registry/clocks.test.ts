import test from 'ava';
import {onBothStores, TIMEOUT_MS} from '../../helpers/registry.ts';

const onBoth = onBothStores(test);
const HOUR_MS = 3_600_000;

for (const [direction, jumpMs] of [
  ['back', -HOUR_MS],
  ['ahead', HOUR_MS],
]) {
  onBoth(`after the database’s clock jumps ${direction}, a server lasts one timeout`, async (t, store) => {
    const api = await store.open();
    await api.post(1);
    store.skip(jumpMs);
    await api.registry.sweep();
    t.deepEqual(await store.sql('SELECT step FROM muster_feed'), []);
    await api.wait(TIMEOUT_MS - 1);
    t.deepEqual(await api.ports(), [1]);
    await api.wait(1);
    t.deepEqual(await api.ports(), []);
  });

  onBoth(`after the database’s clock jumps ${direction}, a dead checker stays dead`, async (t, store) => {
    const {members} = (await store.open()).registry;
    for (const name of ['dead', 'live']) await members.report('checker', name);
    store.skip(jumpMs);
    await members.report('checker', 'live');
    t.deepEqual(await members.alive('checker'), ['live']);
    store.skip(HOUR_MS);
    await members.report('checker', 'live');
    t.deepEqual(await members.alive('checker'), ['live']);
  });
}

onBoth('a clock step of 25 hours costs a server that posts only events none of its day', async (t, store) => {
  const api = await store.open();
  await api.post(1, {Event: 'mapLoad'});
  await api.check(1, 'online');
  store.skip(25 * HOUR_MS);
  await api.registry.sweep();
  await api.wait(24 * HOUR_MS - 1);
  t.deepEqual(await api.ports(), [1]);
  await api.wait(1);
  t.deepEqual(await api.ports(), []);
});
