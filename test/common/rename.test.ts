// Windows is simulated: its name in process.platform, and its refusal to rename over an open file.
import fs from 'node:fs';
import {join} from 'node:path';
import {mock} from 'node:test';
import test from 'ava';
import {editFile} from '../../cli/operator/edit-file.ts';
import {Directory} from '../../publisher/directory.ts';
import {fileStorage} from '../../sdk/file-storage.ts';
import {scratchDirectory} from '../helpers/scratch.ts';

function refuseRenames(t, count, platform = 'win32') {
  const real = process.platform;
  Object.defineProperty(process, 'platform', {value: platform});
  const {renameSync} = fs;
  function rename(from, to) {
    if (count-- > 0) throw Object.assign(new Error('operation not permitted'), {code: 'EPERM'});
    renameSync(from, to);
  }
  mock.method(fs, 'renameSync', rename);
  mock.method(fs.promises, 'rename', async (from, to) => rename(from, to));
  t.teardown(() => {
    mock.restoreAll();
    Object.defineProperty(process, 'platform', {value: real});
  });
}

const writers = {
  async 'the publisher'(folder) {
    const directory = new Directory(folder);
    directory.prepare();
    directory.write('list.json', 'new');
    return directory.read('list.json');
  },
  async 'the list cache'(folder) {
    await fileStorage(folder).setItem('key', 'new');
    return fileStorage(folder).getItem('key');
  },
  async 'a command'(folder) {
    await editFile(join(folder, 'bans.json'), {mode: 0o644}, () => 'new');
    return fs.readFileSync(join(folder, 'bans.json'), 'utf8');
  },
};

for (const [name, write] of Object.entries(writers)) {
  test.serial(`on Windows, ${name} waits for an open file to be closed`, async (t) => {
    refuseRenames(t, 3);
    t.is(await write(scratchDirectory()), 'new');
  });

  test.serial(`elsewhere, ${name} reports a refused rename at once`, async (t) => {
    refuseRenames(t, 1, 'linux');
    await t.throwsAsync(write(scratchDirectory()), {message: /not permitted/});
  });
}

test.serial('a file that stays open is given up on', async (t) => {
  refuseRenames(t, Infinity);
  await t.throwsAsync(writers['the list cache'](scratchDirectory()), {code: 'EPERM'});
});
