import test from 'ava';
import {startMaster} from '../../helpers/master.ts';
import {startScriptedServer} from '../../helpers/query.ts';
import {until} from '../../helpers/wait.ts';

test('a checker that is stopped during a check logs no error', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'checker'], server: {sqpTimeoutMilliseconds: 15_000}});
  let isAsked = false;
  const {port} = await startScriptedServer(t, () => {
    isAsked = true;
    return [];
  });
  await master.post({Name: 'Silent', Port: 1, SQPPort: port});
  await until(() => isAsked, 'the check to start');
  t.notRegex((await master.programs.checker.stop()).stdout, /"task":"probing"/);
});
