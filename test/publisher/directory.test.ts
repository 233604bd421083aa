import {lstatSync, mkdirSync, realpathSync, rmSync, statSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {Directory} from '../../publisher/directory.ts';
import {textPart} from '../../publisher/gzip-parts.ts';
import {startMaster} from '../helpers/master.ts';
import {runMuster} from '../helpers/process.ts';
import {freePort, scratchDirectory} from '../helpers/scratch.ts';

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

/** Leaves of each version what ext4 would, had it never been written out. */
function cutPower(path) {
  for (const name of ['list.json', 'changes/5.json'].flatMap((name) => [name, `${name}.gz`])) {
    const version = realpathSync(join(path, name));
    rmSync(version);
    writeFileSync(version, '');
  }
}

test.serial('versions on a disk are swapped by link, and only a few are kept', (t) => {
  const directory = new Directory(scratchDirectory('/var/tmp'));
  directory.prepare();
  for (let version = 0; version < 20; version++)
    directory.writeParts('list.json', [textPart(`version ${version}`)]);
  t.true(lstatSync(join(directory.path, 'list.json')).isSymbolicLink());
  t.is(directory.list('.versions').length, 5);
  new Directory(directory.path).prepare();
  t.is(directory.read('list.json'), 'version 19');
  t.deepEqual(directory.list('.versions'), []);
});

test.serial('after a power cut the list is whole again, even while the database stays down', async (t) => {
  const home = scratchDirectory('/var/tmp');
  const master = await startMaster(t, {home, roles: ['api']});
  await master.post({Port: 1, Name: 'backed up'});
  await master.start('publisher');
  await master.post({Port: 2, Name: 'later'});
  await master.listed((servers) => servers.length === 2);
  await master.programs.publisher.stop('SIGKILL');
  cutPower(master.directory);
  t.is((await master.get('/list.json')).status, 503);

  const env = {MUSTER_DATABASE_URL: `mysql://muster@127.0.0.1:${await freePort()}/muster`};
  t.is((await runMuster(t, ['publisher', '--config', master.config], {env})).code, 1);
  t.like((await master.list()).Servers, [{Name: 'backed up'}]);
  t.is((await master.get('/changes/5.json')).status, 404);
});
