import {mkdirSync, rmSync, statSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {Directory} from '../../publisher/directory.ts';
import {startMaster} from '../helpers/master.ts';
import {scratchDirectory} from '../helpers/scratch.ts';

test.serial('a full disk leaves the last good files in place', (t) => {
  const directory = new Directory(scratchDirectory());
  directory.prepare();
  directory.write('list.json', 'old');
  const {mtimeMs} = statSync(join(directory.path, 'list.json.gz'));
  symlinkSync('/dev/full', join(directory.path, '.tmp', `${process.pid}.gz`));
  t.throws(() => directory.write('list.json', 'new'), {message: /^cannot write to .*no space left/});
  t.is(directory.read('list.json'), 'old');
  t.is(statSync(join(directory.path, 'list.json.gz')).mtimeMs, mtimeMs);
  t.deepEqual(directory.list('.tmp'), []);
});

test.serial('nginx can read the files whatever the umask', (t) => {
  const umask = process.umask(0o077);
  t.teardown(() => process.umask(umask));
  const home = scratchDirectory();
  const directory = new Directory(join(home, 'www'));
  directory.prepare();
  directory.write('changes/5.json', '{}');
  const modeOf = (name) => statSync(join(directory.path, name)).mode & 0o777;
  t.deepEqual(['.', 'changes', 'changes/5.json.gz'].map(modeOf), [0o755, 0o755, 0o644]);
});

test.serial('a directory that was emptied is filled again', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  await master.post({Port: 1, Name: 'x', Details: {a: 1}});
  const {ID} = await master.listed(([server]) => server);
  // Or it would fill the directory while that is being removed.
  master.programs.publisher.child.kill('SIGSTOP');
  rmSync(master.directory, {recursive: true, maxRetries: 5});
  mkdirSync(master.directory, {recursive: true});
  master.programs.publisher.child.kill('SIGCONT');
  await master.post({Port: 2, Name: 'y'});
  await master.listed((servers) => servers.length === 2);
  t.deepEqual((await master.get(`/servers/${ID}.json`)).json, {a: 1});
  t.is((await master.get('/')).status, 200);
});
