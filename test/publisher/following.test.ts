import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {gunzipSync} from 'node:zlib';
import test from 'ava';
import fc from 'fast-check';
import {makePublisher, OFFICIAL_KEY, onBothStores} from '../helpers/registry.ts';

const onBoth = onBothStores(test);

const port = fc.integer({min: 1, max: 6});
const ip = fc.constantFrom('127.0.0.1', '127.0.0.2', '::1');
const fields = fc.record(
  {
    Event: fc.constantFrom('mapLoad', 'mapLoad', 'shutdown'),
    Map: fc.constantFrom('docks', '東京'.repeat(30)),
    Players: fc.nat(9),
    MaxPlayers: fc.nat(9),
    SQPPort: fc.constantFrom(1, 2),
    Details: fc.record({version: fc.nat(2)}),
    APIKey: fc.constant(OFFICIAL_KEY),
    Secret: fc.constantFrom('a'.repeat(16), 'b'.repeat(16)),
  },
  {requiredKeys: []},
);
const action = fc.oneof(
  {weight: 6, arbitrary: fc.tuple(fc.constant('post'), port, fields, ip)},
  {
    weight: 4,
    arbitrary: fc.tuple(
      fc.constant('check'),
      port,
      fc.constantFrom('online', 'offline'),
      fc.constantFrom(undefined, {Players: 7}),
      ip,
    ),
  },
  fc.tuple(fc.constant('wait'), fc.constantFrom(1000, 35_000, 200_000, 700_000)),
  fc.tuple(fc.constant('crowd'), fc.nat(300), fc.boolean()),
  {weight: 2, arbitrary: fc.constant(['publish'])},
);

/** Everything that a client can read. Order and the time of writing do not count. */
async function readable(publisher) {
  const {Epoch, Revision, Servers} = await publisher.publish();
  const {directory} = publisher;
  const details = directory.list('servers').filter((name) => name.endsWith('.json'));
  return {
    Epoch,
    Revision,
    Servers: Servers.sort((one, other) => (one.ID < other.ID ? -1 : 1)),
    details: Object.fromEntries(details.map((name) => [name, directory.read(`servers/${name}`)])),
    isGzipTheSame:
      String(gunzipSync(readFileSync(join(directory.path, 'list.json.gz')))) === directory.read('list.json'),
  };
}

onBoth(
  'after any posts, shutdowns, expiries and checks, the list equals one built afresh',
  async (t, store) => {
    const api = await store.open({maxServers: 250, maxServersPerIP: 200});
    const publisher = makePublisher(api.registry);
    const actions = {
      ...api,
      publish: () => publisher.publish(),
      crowd: (first, isLeaving) =>
        Promise.all(
          Array.from({length: 100}, (_, index) =>
            api.post(100 + first + index, isLeaving ? {Event: 'shutdown'} : {}, `127.0.1.${index % 2}`),
          ),
        ),
    };
    const property = fc.asyncProperty(fc.array(action, {minLength: 5, maxLength: 20}), async (steps) => {
      for (const [name, ...values] of steps) await actions[name](...values);
      const followed = await readable(publisher);
      t.deepEqual(followed, await readable(makePublisher(api.registry)));
      t.true(followed.isGzipTheSame);
      const ids = await store.sql('SELECT DISTINCT id FROM muster_servers WHERE hiddenMs = 0 ORDER BY id');
      t.deepEqual(
        followed.Servers.map(({ID}) => ID),
        ids.map(({id}) => id),
      );
      const [{total}] = await store.sql('SELECT COUNT(*) AS total FROM muster_servers');
      t.deepEqual((await store.sql('SELECT serverCount FROM muster_state'))[0].serverCount, total);
    });
    await fc.assert(property, {seed: 3, numRuns: 30, endOnFailure: true});
  },
);

onBoth(
  'a heartbeat that changes nothing moves LastSeen at the next refresh, and not Revision',
  async (t, store) => {
    const api = await store.open();
    const publisher = makePublisher(api.registry);
    await api.post(1);
    const before = await publisher.publish();
    await api.wait(30_000);
    await api.post(1);
    t.like(await publisher.publish(), {
      Revision: before.Revision,
      Servers: [{LastSeen: '2030-01-01T00:00:30Z'}],
    });
  },
);

for (const [when, restarts] of [
  ['while the publisher ran', false],
  ['while the publisher was down', true],
]) {
  onBoth(`a database that went back in time ${when} gets a new Epoch`, async (t, store) => {
    const api = await store.open();
    let publisher = makePublisher(api.registry);
    await api.post(1);
    const [backup] = await store.sql('SELECT revision, step, stepMs FROM muster_state');
    await api.wait(1000);
    await api.post(2);
    const before = await publisher.publish();

    await store.sql("DELETE FROM muster_servers WHERE endpoint = '127.0.0.1:2'");
    await store.sql('DELETE FROM muster_feed WHERE step > ?', backup.step);
    await store.sql('UPDATE muster_state SET revision = ?, step = ?, stepMs = ?', ...Object.values(backup));
    if (restarts) publisher = makePublisher(api.registry, publisher.directory.path);
    const after = await publisher.publish();
    t.not(after.Epoch, before.Epoch);
    t.deepEqual(
      after.Servers.map(({Port}) => Port),
      [1],
    );
  });
}

onBoth('a restarted publisher keeps the peak that the last one saw', async (t, store) => {
  const api = await store.open();
  await api.post(1, {Players: 10, QueryProtocol: 'none'});
  await makePublisher(api.registry).publish();
  await Promise.all([1, 2].map((port) => api.post(port, {Players: 1, QueryProtocol: 'none'})));
  const restarted = makePublisher(api.registry);
  await restarted.publish();
  t.deepEqual(JSON.parse(restarted.directory.read('history.json')).Day, [[Date.UTC(2030, 0) / 1000, 10, 2]]);
});

for (const [when, restarts] of [
  ['while the publisher ran', false],
  ['while the publisher was down', true],
]) {
  onBoth(`the backup of an older Epoch that was restored ${when} gets a new one`, async (t, store) => {
    const api = await store.open();
    let publisher = makePublisher(api.registry);
    await api.post(1);
    const first = await publisher.publish();
    const [backup] = await store.sql('SELECT epoch, revision, step, stepMs FROM muster_state');
    await store.sql("UPDATE muster_state SET epoch = 'later'");
    await api.wait(1000);
    await api.post(2);
    t.like(await publisher.publish(), {Epoch: 'later'});

    await store.sql('DELETE FROM muster_feed WHERE step > ?', backup.step);
    await store.sql(
      'UPDATE muster_state SET epoch = ?, revision = ?, step = ?, stepMs = ?',
      ...Object.values(backup),
    );
    if (restarts) publisher = makePublisher(api.registry, publisher.directory.path);
    t.false([first.Epoch, 'later'].includes((await publisher.publish()).Epoch));
  });
}

onBoth('only online servers count in the chart', async (t, store) => {
  const api = await store.open();
  for (const port of [1, 2, 3]) await api.post(port, {Players: port === 1 ? 7 : 65_535});
  await api.check(1, 'online');
  await api.check(2, 'offline');
  const publisher = makePublisher(api.registry);
  await publisher.publish();
  t.deepEqual(JSON.parse(publisher.directory.read('history.json')).Day, [[Date.UTC(2030, 0) / 1000, 7, 1]]);
});

onBoth('an entry whose players change twice between two reads is not sent whole', async (t, store) => {
  const api = await store.open();
  const post = (Players) => api.post(1, {Players, Description: 'long '.repeat(400)});
  await post(0);
  const publisher = makePublisher(api.registry);
  const [{ID}] = (await publisher.publish()).Servers;
  await post(1);
  await post(0);
  await publisher.publish();
  const {Servers, Changed} = JSON.parse(publisher.directory.read('changes/5.json'));
  t.deepEqual({Servers, Changed}, {Servers: [], Changed: [{ID, Players: 0}]});
});
