import {cpSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {fileStorage, ListClient} from '../../../sdk/index.ts';
import {SCHEMA_VERSION} from '../../../server/migrations/migrations.ts';
import {prepareSchema} from '../../../server/registry/schema.ts';
import {DATABASE_SERVER, startMariaDB} from '../../helpers/mariadb.ts';
import {prepareMaster} from '../../helpers/master.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {shared} from '../../helpers/shared.ts';
import {until} from '../../helpers/wait.ts';
import {CURRENT_SCHEMA, emptyStore, fixture, readFixture, version1Store} from './version-1.ts';

const mariaDB = shared(test, startMariaDB);

function onBothStores(title, body) {
  test(`${title}, on ${DATABASE_SERVER}`, async (t) => body(t, await mariaDB()));
  test(`${title}, on the embedded store`, (t) => body(t, undefined));
}

async function dumpPrepared(store) {
  await store.prepare();
  return store.dump();
}

/** Calls `before(sql)` ahead of each single statement. */
function stepwise(connection, before) {
  return {
    async run(statements) {
      const results = [];
      for (const statement of statements) {
        await before(statement[0]);
        results.push(...(await connection.run([statement], 60_000)));
      }
      return results;
    },
  };
}

onBothStores('three roles that start together open a version-1 store whole', async (t, server) => {
  const store = await version1Store(server);
  // The chart keeps only the last week.
  const sampleSeconds = Math.floor(Date.now() / 300_000 - 2) * 300;
  await store.sql(`UPDATE muster_samples SET sampleMs = ${sampleSeconds * 1000}`);
  const master = await prepareMaster(t, {
    database: {url: store.url},
    home: store.home,
    server: {sqpFailureThreshold: 20},
  });
  writeFileSync(join(store.home, 'whitelist.json'), '["fixture-key-0123456789abcdef"]');
  await Promise.all(['api', 'publisher', 'checker'].map((role) => master.start(role)));

  const list = await master.list();
  t.is(list.Epoch, store.list.Epoch);
  t.is(list.Servers.length, 2);
  for (const old of store.list.Servers) {
    const {LastSeen, ...fields} = old;
    t.like(
      list.Servers.find(({ID}) => ID === old.ID),
      fields,
      LastSeen,
    );
  }
  const details = await master.get(`/servers/${store.list.Servers[0].ID}.json`);
  t.true(JSON.stringify(details.json).includes(JSON.stringify({motd: "It's 🎮 time\\", rules: [1, 2]})));
  t.deepEqual((await master.get('/history.json')).json.Day[0], [sampleSeconds, 5, 2]);
});

onBothStores('migrating gives the tables of schema.sql, and moves each value', async (t, server) => {
  const store = await version1Store(server);
  const before = await store.dump();
  const {tables, rows} = await dumpPrepared(store);
  t.deepEqual(tables, (await dumpPrepared(await emptyStore(server))).tables);
  t.like(rows.muster_state, [{...pick(before.rows.muster_state[0]), one: 1, schemaVersion: SCHEMA_VERSION}]);
  t.like(rows.muster_servers, [
    {queryProtocol: 'dqp', queryPort: 27_391, liveFields: '{"Players":5,"MaxPlayers":16,"Bots":1}'},
    {queryProtocol: 'ping', queryPort: 27_392, liveFields: ''},
  ]);
  t.like(
    rows.muster_last_posts,
    before.rows.muster_servers.map(({endpoint, seenMs}) => ({endpoint, postedMs: seenMs})),
  );
});

function pick({epoch, revision, step}) {
  return {epoch, revision, step};
}

// Each try starts from what the last one left, and gets one statement further.
onBothStores('a migration that is killed at any statement loses nothing', async (t, server) => {
  const expected = await dumpPrepared(await version1Store(server));
  let store = await version1Store(server);
  let statements = 0;
  for (let isKilled = true; isKilled; statements++) {
    let left = statements;
    isKilled = false;
    await store.use(async (connection) => {
      const dying = stepwise(connection, () => {
        if (left-- > 0) return;
        isKilled = true;
        throw new Error('killed');
      });
      await prepareSchema(store.driver, dying).catch((error) => t.is(error.message, 'killed'));
    });
    const [{one, schemaVersion}] = await store.sql('SELECT * FROM muster_state');
    if (one !== 1 || schemaVersion === 1) continue;
    t.deepEqual(await dumpPrepared(store), expected);
    store = await version1Store(server);
  }
  t.true(statements > 30);
});

onBothStores('a migration that fails hands the old tables back', async (t, server) => {
  const store = await version1Store(server);
  const before = await store.dump();
  await store.use(async (connection) => {
    const failing = stepwise(connection, (sql) => {
      if (sql.startsWith('INSERT INTO muster_servers')) throw new Error('the disk is full');
    });
    await t.throwsAsync(prepareSchema(store.driver, failing), {message: 'the disk is full'});
  });
  t.deepEqual(await store.dump(), before);
});

onBothStores('tables are migrated whichever schema.sql was loaded into them', async (t, server) => {
  const expected = await dumpPrepared(await version1Store(server));
  const overlaid = await version1Store(server);
  await overlaid.load(CURRENT_SCHEMA);
  t.deepEqual(await dumpPrepared(overlaid), expected);

  for (const scripts of [[readFixture('schema.sql')], [readFixture('schema.sql'), CURRENT_SCHEMA]]) {
    const unused = await emptyStore(server);
    for (const script of scripts) await unused.load(script);
    const {tables, rows} = await dumpPrepared(unused);
    t.deepEqual(tables, expected.tables);
    t.like(rows.muster_state, [{one: 1, schemaVersion: SCHEMA_VERSION}]);
  }

  // This is what 0.1.0 leaves when it starts on the current tables.
  await overlaid.sql('UPDATE muster_state SET schemaVersion = 1');
  t.deepEqual(await dumpPrepared(overlaid), expected);
});

test('a change that 0.1.0 has under way is migrated, and it can begin no later one', async (t) => {
  const server = await mariaDB();
  const store = await version1Store(server);
  const lockState = 'SELECT step FROM muster_state WHERE one = 1 FOR UPDATE';
  await store.use(async (old) => {
    await old.run([['BEGIN'], [lockState], ["UPDATE muster_details SET body = '{}'"]]);
    const isLocking = Promise.withResolvers();
    const migrating = store.use((connection) =>
      prepareSchema(
        store.driver,
        stepwise(connection, async (sql) => {
          if (sql.startsWith('UPDATE muster_state ')) isLocking.resolve();
          if (sql.startsWith('INSERT')) t.deepEqual(await store.sql(lockState), []);
        }),
      ),
    );
    await isLocking.promise;
    await until(async () =>
      (await store.sql('SHOW PROCESSLIST')).some(
        ({db, Info}) => store.url.endsWith(`/${db}`) && Info?.startsWith('UPDATE'),
      ),
    );
    await old.run([['COMMIT']]);
    await migrating;
  });
  t.deepEqual(await store.sql('SELECT body FROM muster_details'), [{body: '{}'}]);
});

test('a list that the client of 0.1.0 saved opens whole', async (t) => {
  const cache = scratchDirectory();
  cpSync(fixture('list-cache'), cache, {recursive: true});
  const client = new ListClient({masters: ['http://127.0.0.1:25391'], storage: fileStorage(cache)});
  t.like((await client.saved()).servers, JSON.parse(readFixture('embedded-list.json')).Servers);
});
