import {chmodSync, chownSync, renameSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import pino from 'pino';
import {AccessFiles} from '../../../server/access/access-files.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {until} from '../../helpers/wait.ts';

const NOBODY = 65_534;

async function watched(t, home = scratchDirectory()) {
  const files = new AccessFiles(home, pino({enabled: false}));
  await files.watch(3_600_000);
  t.teardown(() => files.close());
  return {files, path: join(home, 'whitelist.json')};
}

function replace(path, keys) {
  writeFileSync(`${path}.new`, JSON.stringify(keys), {mode: 0o600});
  renameSync(`${path}.new`, path);
}

function asRoot(action) {
  process.seteuid(0);
  action();
  process.seteuid(NOBODY);
}

// Only root can make a file that belongs to someone else.
const testAsRoot = process.getuid?.() === 0 ? test.serial : test.serial.skip;

testAsRoot('a whitelist that was another user’s for a while is followed again', async (t) => {
  const home = scratchDirectory();
  asRoot(() => chownSync(home, NOBODY, NOBODY));
  t.teardown(() => process.seteuid(0));
  const {files, path} = await watched(t, home);
  asRoot(() => replace(path, ['removed', 'kept']));
  await until(() => files.problems.get(path)?.includes('EACCES'));
  asRoot(() => chownSync(path, NOBODY, NOBODY));
  await until(() => files.whitelist.size === 2 && files.problems.size === 0);
  replace(path, ['kept']);
  await until(() => files.whitelist.size === 1);
  t.is(files.whitelist.hashOf('removed'), undefined);
});

test.serial('the mode of the whitelist is put back with no edit, even on a broken file', async (t) => {
  const {files, path} = await watched(t);
  writeFileSync(path, '["key",]');
  await until(() => files.problems.size === 1);
  chmodSync(path, 0o644);
  await t.notThrowsAsync(until(() => (statSync(path).mode & 0o777) === 0o600));
});
