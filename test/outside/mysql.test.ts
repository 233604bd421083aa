import test from 'ava';
import {atRate, postAll, poster} from '../../bench/rig/posting.ts';
import {examine} from '../../cli/operator/doctor/examine.ts';
import {startMariaDB} from '../helpers/mariadb.ts';
import {startMaster} from '../helpers/master.ts';
import {startMuster} from '../helpers/process.ts';
import {shared} from '../helpers/shared.ts';

const mysql = shared(test, startMariaDB);

test.serial("an unchanged heartbeat adds under 100 bytes to MySQL's binary log", async (t) => {
  const server = await mysql();
  t.deepEqual(
    await server.query('SELECT @@log_bin AS isOn, @@binlog_format AS format, @@binlog_row_image AS image'),
    [{isOn: 1, format: 'ROW', image: 'FULL'}],
  );
  const logBytes = async () =>
    (await server.query('SHOW BINARY LOGS')).reduce((sum, file) => sum + file.File_size, 0);
  const master = await startMaster(t, {roles: ['api'], database: {url: await server.newDatabase()}});
  const post = poster(t, master.url);
  // The addresses are as long as public ones usually are, since the log holds each twice.
  const fleet = Array.from({length: 1000}, (_, index) => ({
    ip: `127.100.${10 + (index % 90)}.${100 + Math.floor(index / 90)}`,
    body: {Port: 27_015, Name: `Harbour ${index}`, Game: 'harbor', Map: 'docks', Players: 3, MaxPlayers: 16},
  }));
  await postAll(post, fleet);

  const [perSecond, seconds] = [500, 6];
  const before = await logBytes();
  await atRate(perSecond, seconds, (index) => post(fleet[index % fleet.length]));
  const bytesEach = ((await logBytes()) - before) / (perSecond * seconds);
  t.log(`${bytesEach.toFixed(1)} bytes a heartbeat`);
  t.true(bytesEach < 100);
});

test.serial('binlog_format=STATEMENT is named as the cause when it fails every write', async (t) => {
  const server = await mysql();
  const master = await startMaster(t, {roles: ['api'], database: {url: await server.newDatabase()}});
  await master.programs.api.stop();
  await server.query("SET GLOBAL binlog_format = 'STATEMENT'");
  t.teardown(() => server.query("SET GLOBAL binlog_format = 'ROW'"));

  const api = startMuster(t, ['api', '--config', master.config]);
  await api.printed(/binlog_format=STATEMENT.*set it to ROW/);
  const finding = (await examine({config: master.config, env: {}})).find(({check}) => check === 'database');
  t.regex(finding.message, /binlog_format=STATEMENT/);
  t.regex(finding.remedy, /binlog_format=ROW/);
});
