import test from 'ava';
import {chooseDriver} from '../../../server/database/choose-driver.ts';
import {Session} from '../../../server/database/session.ts';
import {startMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {until} from '../../helpers/wait.ts';

const HOUR_MS = 3_600_000;

test('chart erase takes a span out of the published chart, and leaves the rest', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher'], server: {serverTimeoutSeconds: 1}});
  const session = new Session(await chooseDriver(null, master.home), async () => {});
  t.teardown(() => session.close());
  const hourMs = Math.floor(Date.now() / HOUR_MS) * HOUR_MS;
  const samples = [9, 6, 3].map((hours) => [hourMs - hours * HOUR_MS, hours, 1]);
  await session.query('INSERT INTO muster_samples (sampleMs, players, servers) VALUES ?', samples);
  const charted = (players) =>
    until(async () => {
      const {Day, Week} = (await master.get('/history.json')).json;
      return [Day, Week].every((part) => part.flatMap((sample) => sample[1] || []).join() === players);
    });
  const erase = (...options) => runMuster(t, ['chart', 'erase', '--config', master.config, ...options]);
  await charted('9,6,3');

  const withinSample = new Date(hourMs - 6 * HOUR_MS + 60_000).toISOString().replace('.000', '');
  t.regex((await erase('--from', withinSample, '--to', '5h')).stdout, /^Erased 1 sample from/);
  await charted('9,3');
  t.regex((await erase('--from', '1h', '--to', '2h')).stderr, /--from must be earlier than --to/);
  t.regex((await erase('--from', 'yesterday')).stderr, /--from must be a duration/);
});
