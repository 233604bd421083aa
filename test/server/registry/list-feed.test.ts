import test from 'ava';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {makePublisher, makeStore} from '../../helpers/registry.ts';

const SERVERS = 5000;

test('a publisher that starts on a table that has just grown does not scan it for each page', async (t) => {
  const mariadb = await startMariaDB(t);
  const store = await makeStore(t, new URL(await mariadb.newDatabase()));
  const {registry, post} = await store.open({maxServers: SERVERS, maxServersPerIP: SERVERS});
  await Promise.all(Array.from({length: SERVERS}, (_, index) => post(index + 1)));
  const scannedRows = async () =>
    Number((await store.sql("SHOW GLOBAL STATUS LIKE 'Handler_read_rnd_next'"))[0].Value);

  const before = await scannedRows();
  const list = await makePublisher(registry).publish();

  t.is(list.Servers.length, SERVERS);
  t.true((await scannedRows()) - before < 3 * SERVERS);
});
