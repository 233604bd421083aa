import test from 'ava';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {startMaster} from '../../helpers/master.ts';
import {onBothStores, TIMEOUT_MS} from '../../helpers/registry.ts';

const onBoth = onBothStores(test);

function trigger(isMysql, event, message, condition = '1') {
  const head = `CREATE TRIGGER rejecting BEFORE ${event} ON muster_servers FOR EACH ROW`;
  return isMysql
    ? `${head} IF ${condition} THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = '${message}'; END IF`
    : `${head} WHEN ${condition} BEGIN SELECT RAISE(ABORT, '${message}'); END`;
}

onBoth(
  'a row that the database rejects fails only its own post, and expires nobody wrongly',
  async (t, store) => {
    const api = await store.open();
    await Promise.all([api.post(5), api.post(99)]);
    await store.sql(trigger(store.driver.forUpdate, 'INSERT', 'unwanted', "NEW.listing LIKE '%bad%'"));
    await api.wait(TIMEOUT_MS - 1);
    const ports = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    const results = await Promise.allSettled(
      ports.map((port) => api.post(port, {Map: port === 5 ? 'bad' : 'good'})),
    );
    t.deepEqual(
      ports.filter((_, index) => results[index].status === 'rejected'),
      [5],
    );
    t.regex(results[4].reason.message, /unwanted/);
    await api.wait(1);
    t.deepEqual(await api.ports(), ports);
  },
);

test('while the database rejects posts, the log names each cause and /health says so', async (t) => {
  const mariadb = await startMariaDB(t);
  const url = await mariadb.newDatabase();
  const sql = (text) => mariadb.query(text, new URL(url).pathname.slice(1));
  const master = await startMaster(t, {roles: ['api'], database: {url}});
  for (const cause of ['the first cause', 'the second cause']) {
    await sql(trigger(true, 'INSERT', cause));
    const {status, json} = await master.post({Port: 1, Name: 'n'});
    t.is(status, 503);
    t.notRegex(json.message, /cause/);
    await master.programs.api.printed(new RegExp(`"level":"error".*${cause}`));
    t.like(await master.get('/health'), {status: 503, json: {database: {alive: false}}});
    await sql('DROP TRIGGER rejecting');
  }
  t.is((await master.post({Port: 1, Name: 'n'})).status, 200);
  t.is((await master.get('/health')).status, 200);
});
