import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {examine} from '../../../cli/operator/doctor/examine.ts';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {prepareMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {shared} from '../../helpers/shared.ts';
import {emptyStore, version1Store} from './version-1.ts';

const mariaDB = shared(test, (t) => startMariaDB(t, {hasAccounts: true}));

async function examineDatabase({config}) {
  return (await examine({config, env: {}})).find(({check}) => check === 'database');
}

test('with the documented grants, a role changes nothing and says what to run, which works', async (t) => {
  const server = await mariaDB();
  const store = await version1Store(server);
  const before = await store.dump();
  const master = await prepareMaster(t, {database: {url: store.url}});
  mkdirSync(master.directory, {recursive: true});
  writeFileSync(join(master.directory, 'list.json'), JSON.stringify(store.list));
  await master.startNginx();

  for (const command of ['publisher', 'migrate']) {
    const {code, stderr} = await runMuster(t, [command, '--config', master.config]);
    t.is(code, 1);
    t.regex(stderr, /schema version 1, .*nothing was changed.* run: muster migrate --user root --socket /);
    t.notRegex(stderr, /hunter2/);
  }
  const finding = await examineDatabase(master);
  t.like(finding, {status: 'failed'});
  t.true(finding.remedy.includes(`muster migrate --config ${master.config} --user root`));
  t.deepEqual(await store.dump(), before);
  t.deepEqual(await master.list(), store.list);

  const asRoot = ['migrate', '--config', master.config, '--user', 'root', '--socket', server.socket];
  t.regex((await runMuster(t, asRoot)).stdout, /^Migrated .* from schema version 1 to \d+\.\n$/);
  t.regex((await runMuster(t, asRoot)).stdout, /^Nothing to migrate/);
  await master.start('publisher');
  t.is((await master.list()).Servers.length, 2);
  t.like(await examineDatabase(master), {status: 'ok'});
});

for (const grants of ['CREATE', 'CREATE, DROP', 'DROP, ALTER']) {
  test(`with only ${grants} as well, nothing is changed`, async (t) => {
    const store = await version1Store(await mariaDB());
    await store.sql(`GRANT ${grants} ON * TO muster@'127.0.0.1'`);
    const before = await store.dump();
    await t.throwsAsync(store.prepare(), {code: 'older_schema'});
    t.deepEqual(await store.dump(), before);
  });
}

test('muster migrate takes the password of another account from MYSQL_PWD', async (t) => {
  const store = await version1Store(await mariaDB());
  await store.sql(`CREATE USER 'd b@a'@'127.0.0.1' IDENTIFIED BY '%41/#@ x';
    GRANT SELECT, INSERT, UPDATE, CREATE, ALTER, DROP ON * TO 'd b@a'@'127.0.0.1'`);
  const {config} = await prepareMaster(t, {database: {url: store.url}});
  const run = (MYSQL_PWD) =>
    runMuster(t, ['migrate', '--config', config, '--user', 'd b@a'], {env: {MYSQL_PWD}});
  t.regex((await run('wrong')).stderr, /Access denied/);
  t.regex((await run('%41/#@ x')).stdout, /^Migrated/);
});

test('old tables that a killed migration left do not stop a role that may not drop them', async (t) => {
  const store = await version1Store(await mariaDB());
  await store.sql("GRANT CREATE, ALTER, DROP ON * TO muster@'127.0.0.1'");
  await store.prepare();
  await store.sql(`REVOKE CREATE, ALTER, DROP ON * FROM muster@'127.0.0.1';
    CREATE TABLE muster_state_migrated_out (one INT)`);
  await t.notThrowsAsync(store.prepare());
});

test('an empty database without the CREATE grant says what to do', async (t) => {
  await t.throwsAsync((await emptyStore(await mariaDB())).prepare(), {
    code: 'database',
    message: /^the database \w+ at .* lacks Muster's tables; load .*schema\.sql, or grant its user CREATE$/,
  });
});

test('muster migrate makes no embedded store', async (t) => {
  const {config} = await prepareMaster(t);
  t.regex((await runMuster(t, ['migrate', '--config', config])).stderr, /does not exist/);
});
