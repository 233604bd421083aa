import test from 'ava';
import {examine} from '../../cli/operator/doctor/examine.ts';
import {startMariaDB} from '../helpers/mariadb.ts';
import {startMaster} from '../helpers/master.ts';
import {shared} from '../helpers/shared.ts';

const mysql = shared(test, startMariaDB);

test.serial('binlog_format=STATEMENT is named as the cause when it fails every write', async (t) => {
  const server = await mysql();
  const master = await startMaster(t, {roles: ['api'], database: {url: await server.newDatabase()}});
  await master.programs.api.stop();
  await server.query("SET GLOBAL binlog_format = 'STATEMENT'");
  t.teardown(() => server.query("SET GLOBAL binlog_format = 'ROW'"));

  await master.start('api');
  t.is((await master.post({Port: 1, Name: 'n'})).status, 503);
  await master.programs.api.printed(/binlog_format=STATEMENT.*set it to ROW/);
  const finding = (await examine({config: master.config, env: {}})).find(({check}) => check === 'database');
  t.regex(finding.message, /binlog_format=STATEMENT/);
  t.regex(finding.remedy, /binlog_format=ROW/);
});
