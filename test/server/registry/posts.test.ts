import test from 'ava';
import {OFFICIAL_KEY, onBothStores, TIMEOUT_MS} from '../../helpers/registry.ts';

const onBoth = onBothStores(test);
const range = (count) => Array.from({length: count}, (_, index) => index + 1);
const revisionOf = async (store) => (await store.sql('SELECT revision FROM muster_state'))[0].revision;

onBoth('posts that arrive together share a revision, and apply in order', async (t, store) => {
  const api = await store.open();
  await Promise.all([
    ...range(50).map((port) => api.post(port)),
    api.post(7, {Event: 'shutdown'}),
    api.post(8, {Event: 'shutdown'}),
    api.post(8),
  ]);
  t.deepEqual(
    await api.ports(),
    range(50).filter((port) => port !== 7),
  );
  t.is(await revisionOf(store), 1);
});

onBoth('the revision rises only for what a player would notice', async (t, store) => {
  const api = await store.open();
  await api.post(1, {Players: 1});
  await api.check(1, 'online', {Players: 5});
  const before = await revisionOf(store);
  await api.wait(1000);
  await api.post(1, {Players: 1, Event: 'mapEnd'});
  await api.post(1, {Players: 2});
  await api.post(9, {Event: 'shutdown'});
  await api.check(1, 'online', {Players: 5});
  t.is(await revisionOf(store), before);
  await api.post(1, {Players: 2, Map: 'new'});
  t.is(await revisionOf(store), before + 1);
});

onBoth('a heartbeat keeps the checker’s verdict, unless it changes what to ask', async (t, store) => {
  const api = await store.open();
  await api.post(1);
  await api.check(1, 'offline');
  t.is((await api.post(1, {Map: 'new'})).server.check.status, 'offline');
  t.is((await api.post(1, {SQPPort: 9})).server.check.status, 'pending');
  await api.check(1, 'online', undefined, '127.0.0.1', 1);
  t.is(
    (await api.post(1, {SQPPort: 9})).server.check.status,
    'pending',
    'an answer from the old port does not count',
  );
});

onBoth('the caps hold across registries that post at once', async (t, store) => {
  const apis = await Promise.all(range(3).map(() => store.open({maxServers: 20, maxServersPerIP: 8})));
  const outcomes = await Promise.all(
    range(90).map((port) => apis[port % 3].post(port, {}, `127.0.0.${1 + (port % 4)}`)),
  );
  t.is(outcomes.filter(({kind}) => kind === 'listed').length, 20);
  const totals = await store.sql('SELECT COUNT(*) AS total FROM muster_servers GROUP BY network');
  t.true(totals.every(({total}) => total <= 8));
  t.is((await apis[0].ports()).length, 20);
});

onBoth(
  'a full list takes a newcomer in place of an offline server, and an official one always',
  async (t, store) => {
    const api = await store.open({maxServers: 3});
    await Promise.all([api.post(1), api.post(2), api.post(3, {APIKey: OFFICIAL_KEY})]);
    await api.check(2, 'offline');
    await api.check(3, 'offline');
    const outcomes = await Promise.all([api.post(4), api.post(5), api.post(6, {APIKey: OFFICIAL_KEY})]);
    t.deepEqual(
      outcomes.map(({kind}) => kind),
      ['listed', 'refused', 'listed'],
    );
    t.deepEqual(await api.ports(), [1, 3, 4, 6]);
  },
);

onBoth('a crashed server that is no longer listed gives up its address’s place', async (t, store) => {
  const api = await store.open({maxServersPerIP: 1});
  await api.post(1, {Event: 'mapLoad'});
  t.is((await api.post(2)).kind, 'refused');
  await api.check(1, 'offline');
  await api.wait(TIMEOUT_MS);
  t.is((await api.post(2)).kind, 'listed');
  await api.check(1, 'online');
  t.deepEqual(await api.ports(), [2]);
});

onBoth('a burst of the largest posts is stored whole', async (t, store) => {
  const api = await store.open({maxServersPerIP: 1000});
  const Details = {text: '\\\'"🔥'.repeat(1700)};
  await Promise.all(range(400).map((port) => api.post(port, {Details})));
  const rows = await store.sql('SELECT DISTINCT body FROM muster_details');
  t.deepEqual(
    rows.map(({body}) => JSON.parse(body)),
    [Details],
  );
  t.is((await api.ports()).length, 400);
});

onBoth('a database of a newer release is refused, untouched', async (t, store) => {
  await (await store.open()).post(1);
  await store.sql('UPDATE muster_state SET schemaVersion = 99');
  await t.throwsAsync(store.open(), {message: /schema version 99.*upgrade Muster/});
  t.is((await store.sql('SELECT endpoint FROM muster_servers')).length, 1);
});
