import {existsSync, readdirSync, readFileSync, rmSync, statSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {prepareMaster, startMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {until} from '../../helpers/wait.ts';

async function twoMasters(t) {
  const first = await startMaster(t, {roles: ['api', 'publisher']});
  await first.post({Port: 1, Name: 'x', Details: {a: 1}});
  const {ID} = await first.listed(([server]) => server);
  const second = await prepareMaster(t, {publisher: {directory: first.directory}});
  return {first, second, details: join(first.directory, `servers/${ID}.json`)};
}

const epochIn = ({directory}) => JSON.parse(readFileSync(join(directory, 'list.json'))).Epoch;

test('a second publisher is refused before it touches anything, and starts once the first is killed', async (t) => {
  const {first, second, details} = await twoMasters(t);
  const before = [readdirSync(first.directory), epochIn(first)];
  const {code, stderr} = await runMuster(t, ['publisher', '--config', second.config]);
  t.is(code, 1);
  t.regex(stderr, /^muster: another publisher is writing to .*www; .*\[PUBLISHER\] directory\n$/);
  t.deepEqual([readdirSync(first.directory), epochIn(first)], before);
  t.true(existsSync(details));
  t.is(statSync(join(first.directory, '.lock')).mode & 0o777, 0o600);

  await first.programs.publisher.stop('SIGKILL');
  await second.start('publisher');
  t.not(epochIn(first), before[1]);
});

test('a publisher whose emptied directory was taken waits, and then locks and fills it again', async (t) => {
  const {first, second, details} = await twoMasters(t);
  const epoch = epochIn(first);
  first.programs.publisher.child.kill('SIGSTOP');
  rmSync(first.directory, {recursive: true});
  await second.start('publisher');
  first.programs.publisher.child.kill('SIGCONT');
  await first.programs.publisher.printed(/another publisher is writing/);
  t.false(existsSync(details));

  await second.programs.publisher.stop();
  await until(() => existsSync(details) && epochIn(first) === epoch);
  t.is((await runMuster(t, ['publisher', '--config', second.config])).code, 1);
});
