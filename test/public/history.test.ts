import {join} from 'node:path';
import {DatabaseSync} from 'node:sqlite';
import test from 'ava';
import {startMariaDB} from '../helpers/mariadb.ts';
import {prepareMaster} from '../helpers/master.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;

async function onMariaDB(t) {
  const database = await startMariaDB(t);
  const url = await database.newDatabase();
  return {url, run: (sql) => database.query(sql, new URL(url).pathname.slice(1))};
}

function onEmbeddedStore() {
  function run(sql, {home}) {
    const database = new DatabaseSync(join(home, 'data/muster.sqlite'));
    database.exec(`PRAGMA busy_timeout = 30000; ${sql}`);
    database.close();
  }
  return {url: '', run};
}

for (const [store, open] of Object.entries({MariaDB: onMariaDB, 'the embedded store': onEmbeddedStore})) {
  test(`history.json holds a day of samples and a week of hourly peaks, on ${store}`, async (t) => {
    const {url, run} = await open(t);
    const master = await prepareMaster(t, {database: {url}});
    await master.start('api');
    const hour = Math.floor(Date.now() / 1000 / HOUR) * HOUR;
    const kept = [
      [hour - 8 * DAY, 999, 99],
      [hour - 3 * DAY, 40, 9],
      [hour - 3 * DAY + 300, 70, 4],
      [hour - 2 * HOUR + 600, 12, 3],
    ];
    const rows = kept.map(([seconds, ...totals]) => `(${seconds * 1000}, ${totals})`);
    await run(`INSERT INTO muster_samples (sampleMs, players, servers) VALUES ${rows}`, master);
    for (const Port of [7001, 7002])
      await master.post({Port, Name: 'Dockside', Players: 5, QueryProtocol: 'none'});
    await master.start('publisher');

    const {Day, Week, GeneratedAt} = (await master.get('/history.json')).json;
    const start = (step) => Math.floor(Date.parse(GeneratedAt) / 1000 / step) * step;
    t.deepEqual(Day, [kept[3], [start(300), 10, 2]]);
    t.deepEqual(Week, [
      [hour - 3 * DAY, 70, 9],
      [hour - 2 * HOUR, 12, 3],
      [start(HOUR), 10, 2],
    ]);
  });
}
