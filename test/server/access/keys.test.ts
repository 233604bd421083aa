import {chmodSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {startMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {until} from '../../helpers/wait.ts';

const start = (t) => startMaster(t, {server: {serverTimeoutSeconds: 3600}});
const health = async (master) => (await master.get('/health')).json;
const modeOf = (path) => statSync(path).mode & 0o777;

test('a new key counts at once, a removed one loses its servers their mark, and neither leaks', async (t) => {
  const master = await start(t);
  const key = (...args) => runMuster(t, ['key', ...args, '--config', master.config]);
  const [APIKey, other] = [(await key('add')).stdout.trim(), (await key('add')).stdout.trim()];
  const [Secret, wrongKey] = ['secret-0123456789abcdef', 'unlisted-key-0123456789'];
  await until(async () => (await health(master)).whitelist.keys === 2);

  const replies = [
    await master.post({Port: 1, Name: 'A', Event: 'mapLoad', APIKey, Secret, Details: {mods: 1}}),
    await master.post({Port: 2, Name: 'B', APIKey: other}),
    await master.post({Port: 3, Name: 'C', APIKey: wrongKey}),
    await master.post({Port: 4, Name: 'D', APIKey: `${APIKey}\n<b>`, Secret}),
    await master.post({Port: 4, Name: 'D', APIKey, Secret: Secret.repeat(9)}),
    await master.post({Port: 4, Name: 'D', APIKey: [APIKey], Secret}),
    await master.post(`{"Port":4,"APIKey":${wrongKey},"Secret":"${Secret}"}`),
    await master.get('/health'),
  ];
  t.deepEqual(
    replies.map(({status}) => status),
    [200, 200, 200, 400, 400, 400, 400, 200],
  );
  t.is(replies[2].json.warnings[0].code, 'unknown_api_key');
  const official = (servers) =>
    servers
      .flatMap(({IsOfficial, Name}) => (IsOfficial ? [Name] : []))
      .sort()
      .join();
  await master.listed((servers) => servers.length === 3 && official(servers) === 'A,B');

  await key('remove', APIKey);
  await master.listed((servers) => servers.length === 3 && official(servers) === 'B');

  const {stdout, stderr} = await master.programs.serve.stop();
  const files = readdirSync(join(master.home, 'data'), {recursive: true, withFileTypes: true})
    .filter((entry) => entry.isFile())
    .map(({parentPath, name}) => readFileSync(join(parentPath, name), 'latin1'));
  t.true(files.some((text) => text.startsWith('SQLite') && text.includes('127.0.0.1:1')));
  const everything = [stdout, stderr, ...files, ...replies.map(({bytes}) => bytes)].join();
  for (const secret of [APIKey, other, wrongKey, Secret])
    t.false(everything.includes(secret.slice(0, 10)), secret);
});

test('the whitelist is private, follows every kind of edit, and outlives a broken one', async (t) => {
  const master = await start(t);
  const path = join(master.home, 'whitelist.json');
  const counts = async (APIKey) =>
    !(await master.post({Port: 1, Name: 'A', APIKey})).json.warnings?.some(
      ({code}) => code === 'unknown_api_key',
    );
  t.deepEqual([JSON.parse(readFileSync(path)), modeOf(path)], [[], 0o600]);

  for (const round of [1, 2]) {
    for (const key of ['draft', 'draft2', `renamed${round}`]) {
      writeFileSync(`${path}.new`, JSON.stringify([key]));
      chmodSync(`${path}.new`, 0o644);
      renameSync(`${path}.new`, path);
    }
    await until(() => counts(`renamed${round}`));
    t.is(modeOf(path), 0o600);
  }

  writeFileSync(path, '\uFEFF[\r\n " Windows "\r\n]\r\n');
  await until(() => counts('Windows'));
  t.false(await counts('windows'));

  for (const spoil of [() => writeFileSync(path, '["Windows", hunter2]'), () => rmSync(path)]) {
    spoil();
    await until(async () => (await health(master)).status === 'degraded');
    t.true(await counts('Windows'));
    writeFileSync(path, '["Windows"]');
    await until(async () => (await health(master)).status === 'ok');
  }
  t.regex(master.programs.serve.stdout, /whitelist\.json: it is not JSON.*last good content/);
  t.notRegex(master.programs.serve.stdout, /hunter2|Windows/);
});
