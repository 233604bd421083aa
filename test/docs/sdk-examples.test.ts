import test from 'ava';
import {examplesIn} from '../helpers/examples.ts';
import {startMaster} from '../helpers/master.ts';
import {start} from '../helpers/process.ts';

test('the curl examples list a server, show it and remove it', async (t) => {
  // With no checker, nothing is sent to the example's default query port.
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  const [mapLoad, list, shutdown] = examplesIn('http-api.md', 'sh', master)[0].split('\n');
  const run = async (line) =>
    JSON.parse((await start(t, 'sh', ['-c', line], {env: {no_proxy: '*'}}).ended).stdout);
  t.deepEqual(await run(mapLoad), {status: 'success'});
  await master.listed((servers) => servers.length === 1);
  t.like((await run(list)).Servers, [{Name: 'Dockside'}]);
  t.deepEqual(await run(shutdown), {status: 'success'});
  await master.listed((servers) => servers.length === 0);
});
