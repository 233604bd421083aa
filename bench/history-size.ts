// Measures what a month of history takes on both stores: node --experimental-strip-types bench/history-size.ts
import {serverId} from '../protocol/server-id.ts';
import {DAY_MS, deleteOldReadings, HOUR_MS, SAMPLE_MS, writeReadings} from '../server/history/readings.ts';
import {readHistory} from '../server/history/read-history.ts';
import {Recorder} from '../server/history/recorder.ts';
import {startMariaDB} from '../test/helpers/mariadb.ts';
import {makeStore} from '../test/helpers/registry.ts';
import {withTeardown} from './teardown.ts';

const LISTED = 10_000;
const SLOTS = LISTED + 5000;
/** This many are remembered when every server has left, and 2,000 more have come and gone between two samples. */
const DEPARTURES = SLOTS + 2000;
const TABLES = ['muster_readings', 'muster_slots', 'muster_departures'];
const NOW_MS = Date.UTC(2030, 0);

const range = (length) => Array.from({length}, (_, index) => index);
const addressOf = (index) => `127.1.${index >> 6}.1`;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** Writes 31 days in their real order, and deletes as it goes, since that decides how full the pages are. */
async function fill(session, slots) {
  const readings = new Map(
    range(slots).map((slot) => [slot, {watched: 1, online: 1, peakPlayers: slot % 64}]),
  );
  for (let hourMs = NOW_MS - 31 * DAY_MS; hourMs < NOW_MS; hourMs += HOUR_MS) {
    const hasSamples = hourMs >= NOW_MS - 2 * DAY_MS;
    await session.transaction((transaction) => {
      for (const index of range(hasSamples ? 12 : 0))
        writeReadings(transaction, SAMPLE_MS, hourMs + index * SAMPLE_MS, readings);
      writeReadings(transaction, HOUR_MS, hourMs, readings);
    });
    if (hourMs >= NOW_MS - DAY_MS) await deleteOldReadings(session, hourMs + HOUR_MS);
  }
}

async function addDeparted(session) {
  const entry = JSON.stringify({Name: 'x'.repeat(2037)});
  for (const page of range(DEPARTURES / 1000)) {
    const ids = range(1000).map((index) => serverId(`gone ${page} ${index}`));
    await session.transaction((transaction) => {
      const departures = ids.map((id) => [id, `${id}:7777`, NOW_MS, NOW_MS, 'shutdown', 0, entry]);
      transaction.write('INSERT INTO muster_departures VALUES ?', departures);
      const slots = ids.map((id, index) => [id, LISTED + page * 1000 + index, 0, 0, 0]);
      if (LISTED + page * 1000 < SLOTS) transaction.write('INSERT INTO muster_slots VALUES ?', slots);
    });
  }
}

async function cpuMsOf(work) {
  const before = process.cpuUsage();
  await work();
  const {user, system} = process.cpuUsage(before);
  return ((user + system) / 1000).toFixed(0);
}

async function measure(t, name, url, {storedBytes, loggedBytes}) {
  const store = await makeStore(t, url);
  const api = await store.open({maxServers: LISTED});
  const session = api.registry.newSession();
  t.teardown(() => session.close());
  await fill(session, SLOTS);
  await addDeparted(session);
  const stored = await storedBytes(store);
  for (const page of range(LISTED / 500)) {
    const indexes = range(500).map((index) => page * 500 + index);
    await Promise.all(
      indexes.map((index) => api.post(1 + index, {Event: 'mapLoad', SQPPort: 1 + index}, addressOf(index))),
    );
  }
  const recorder = new Recorder(session, 0);
  await recorder.turn();
  await store.sql("UPDATE muster_servers SET status = 'online'");
  await store.sql('UPDATE muster_slots SET sinceMs = 0');
  const loggedBefore = await loggedBytes();
  const hourMs = await cpuMsOf(async () => {
    for (let sample = 0; sample < 12; sample++) {
      await api.wait(SAMPLE_MS);
      await api.registry.members.report('checker', 'one');
      await recorder.turn();
    }
  });
  const logged = (await loggedBytes()) - loggedBefore;
  const idleMs = await cpuMsOf(() => Promise.all(range(10).map(() => recorder.turn())));
  const ids = range(100).map((index) => serverId(`${addressOf(index * 100)}:${1 + index * 100}`));
  const readMs = await cpuMsOf(() => Promise.all(ids.map((id) => readHistory(session, id))));
  console.log(`${name}: ${megabytes(stored)} stored, ${megabytes(24 * logged)} of binary log a day`);
  console.log(
    `  The API's CPU: ${hourMs} ms for an hour's samples, ${idleMs} ms for 10 idle turns, ${readMs} ms for 100 reads`,
  );
}

await withTeardown(async (t) => {
  const mariadb = await startMariaDB(t, {flags: ['--log-bin=log', '--binlog-format=ROW']});
  const sum = (rows, column) => rows.reduce((total, row) => total + Number(row[column]), 0);
  const isHistory = `name REGEXP '/(${TABLES.join('|')})$'`;
  await measure(t, 'MariaDB', new URL(await mariadb.newDatabase()), {
    storedBytes: async () =>
      sum(
        await mariadb.query(
          `SELECT file_size FROM information_schema.innodb_sys_tablespaces WHERE ${isHistory}`,
        ),
        'file_size',
      ),
    loggedBytes: async () => sum(await mariadb.query('SHOW BINARY LOGS'), 'File_size'),
  });
  await measure(t, 'The embedded store', null, {
    storedBytes: async ({sql}) =>
      sum(
        await sql('SELECT pgsize FROM dbstat JOIN sqlite_schema USING (name) WHERE tbl_name IN (?)', TABLES),
        'pgsize',
      ),
    loggedBytes: () => 0,
  });
});
