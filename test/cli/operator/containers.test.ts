import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {prepareMaster} from '../../helpers/master.ts';
import {musterPath, start} from '../../helpers/process.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {until} from '../../helpers/wait.ts';

const UNSHARE = ['--user', '--map-root-user', '--mount'];
const testWithMounts = spawnSync('unshare', [...UNSHARE, 'true']).status === 0 ? test : test.skip;
const READ_ONLY_HOME = 'mount --rbind "$PWD" "$PWD"; mount -o remount,bind,ro "$PWD"; cd "$PWD"';

/** Runs `muster` in a mount namespace of its own, after the shell commands in `mounts`. */
function startContained(t, cwd, mounts, ...args) {
  const command = ['sh', '-ec', `${mounts}; exec "$@"`, 'sh', process.execPath, musterPath, ...args];
  return start(t, 'unshare', [...UNSHARE, ...command], {cwd});
}

testWithMounts('a master runs from a read-only folder, and follows keys that arrive later', async (t) => {
  const master = await prepareMaster(t);
  const inHome = (name) => join(master.home, name);
  fs.mkdirSync(inHome('data'));
  const serve = startContained(t, master.home, `mount --bind data data; ${READ_ONLY_HOME}`, 'serve');
  await serve.printed(/Muster is running/);
  t.false(fs.existsSync(inHome('whitelist.json')));
  await master.post({Port: 7777, Name: 'Dockside'});
  await master.listed((servers) => servers.length === 1);
  await until(async () => (await master.get('/health')).json.status === 'ok');

  // Kubernetes updates a ConfigMap by writing a new folder, and replacing the link to it.
  for (const count of [1, 2, 3]) {
    fs.mkdirSync(inHome(`..${count}`));
    fs.writeFileSync(inHome(`..${count}/whitelist.json`), JSON.stringify(['a', 'b', 'c'].slice(0, count)));
    fs.symlinkSync(`..${count}`, inHome('..data_tmp'));
    fs.renameSync(inHome('..data_tmp'), inHome('..data'));
    if (count === 1) fs.symlinkSync('..data/whitelist.json', inHome('whitelist.json'));
    fs.rmSync(inHome(`..${count - 1}`), {recursive: true, force: true});
    await until(async () => (await master.get('/health')).json.whitelist.keys === count);
  }
});

for (const [folder, mounts] of [
  ['a writable', 'true'],
  ['a read-only', READ_ONLY_HOME],
]) {
  testWithMounts(
    `keys are added to and removed from a file that is mounted into ${folder} folder`,
    async (t) => {
      const home = scratchDirectory();
      const mounted = join(scratchDirectory(), 'keys.json');
      fs.writeFileSync(mounted, '["the-first-and-longer-key"]');
      fs.writeFileSync(join(home, 'whitelist.json'), '');
      const muster = (...args) =>
        startContained(t, home, `mount --bind '${mounted}' whitelist.json; ${mounts}`, ...args).ended;
      t.like(await muster('key', 'add', 'second'), {code: 0});
      t.like(await muster('key', 'remove', 'the-first-and-longer-key'), {code: 0});
      t.deepEqual(JSON.parse(fs.readFileSync(mounted)), ['second']);
      t.deepEqual(fs.readdirSync(home), ['whitelist.json']);
    },
  );
}
