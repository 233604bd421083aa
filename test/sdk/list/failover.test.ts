import {readdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {gzipSync} from 'node:zlib';
import test from 'ava';
import {fileStorage} from '../../../sdk/file-storage.ts';
import {ListClient} from '../../../sdk/list/index.ts';
import {KnownMasters} from '../../../sdk/list/known-masters.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {entry, listFile, namesIn, scriptedMaster} from '../../helpers/scripted-master.ts';
import {until} from '../../helpers/wait.ts';

const serving = (t, name, header = {}) => scriptedMaster(t, {'list.json': listFile([entry(name)], header)});
const silence = () => {};
// Longer than the test runner waits, so that a test fails if it sits through a timeout.
const timeoutMs = 600_000;

test('a silent master is not waited for, and is not asked first again', async (t) => {
  const [silent, alive] = [await serving(t, 'silent'), await serving(t, 'alive')];
  silent.answer = silence;
  const client = new ListClient({masters: [silent.url, alive.url], timeoutMs});
  t.like(await client.refresh(), {master: alive.url, source: 'master', stale: false});
  silent.answer = undefined;
  t.deepEqual(namesIn(await client.refresh()), ['alive']);
});

test('when no master gives a list, the error says what each one did', async (t) => {
  const answers = [
    (response) => response.end('<html>Sign in to this network</html>'),
    (response) => response.writeHead(502).end(),
    (response) => response.end('{"Servers":3}'),
    (response) => response.setHeader('Content-Encoding', 'gzip').end(gzipSync(Buffer.alloc(1e7))),
  ];
  const masters = await Promise.all(
    answers.map(async (answer) => Object.assign(await serving(t, 'x'), {answer})),
  );
  const gone = await serving(t, 'gone');
  gone.stop();
  const client = new ListClient({masters: [...masters, gone].map(({url}) => url), maxBytes: 1e5});
  const {message} = await t.throwsAsync(client.refresh(), {code: 'no_master'});
  for (const reason of ['not JSON', 'status 502', 'not a server list', 'over 100000 bytes', 'ECONNREFUSED'])
    t.true(message.includes(reason), message);
});

test('a reply that stops half way times out', async (t) => {
  const master = await serving(t, 'x');
  master.answer = (response) => response.write('{"Servers":[');
  await t.throwsAsync(new ListClient({masters: master.url, timeoutMs: 100}).refresh(), {
    message: /timed out/,
  });
});

test("age goes by the master's clock, however wrong ours is", async (t) => {
  const behind = await serving(t, 'fresh', {ageSeconds: 86_400});
  behind.clockOffsetMs = -86_400_000;
  t.false((await new ListClient({masters: behind.url}).refresh()).stale);
  const ahead = await serving(t, 'old');
  ahead.clockOffsetMs = 3_600_000;
  const {stale, ageSeconds} = await new ListClient({masters: ahead.url}).refresh();
  t.true(stale && ageSeconds > 3590 && ageSeconds < 3700);
});

test('requests say who is asking, and that a cached copy must be checked', async (t) => {
  const master = await serving(t, 'a');
  let headers;
  master.answer = (response, request) => {
    ({headers} = request);
    response.end(JSON.stringify(master.files['list.json']));
  };
  await new ListClient({masters: master.url}).refresh();
  t.like(headers, {'user-agent': 'Muster', 'cache-control': 'max-age=0'});
});

test('a cache that repeats one reply, Date and all, cannot keep a list young', async (t) => {
  const master = await serving(t, 'frozen');
  const {GeneratedAt} = master.files['list.json'];
  master.answer = (response) =>
    response
      .setHeader('Date', new Date(GeneratedAt).toUTCString())
      .end(JSON.stringify(master.files['list.json']));
  const client = new ListClient({masters: master.url, staleAfterSeconds: 0.2});
  t.false((await client.refresh()).stale);
  await until(async () => (await client.refresh()).stale);
  master.answer = undefined;
  master.files['list.json'] = listFile([], {ageSeconds: -60});
  t.false((await client.refresh()).stale);
});

test('a stale master loses to a fresh one that it names', async (t) => {
  const fresh = await serving(t, 'fresh');
  const stale = await serving(t, 'stale', {ageSeconds: 900, Masters: [fresh.url]});
  t.like(await new ListClient({masters: stale.url}).refresh(), {master: fresh.url, stale: false});
});

test('of stale lists the youngest wins, without waiting for a silent master', async (t) => {
  const masters = [await serving(t, 'a', {ageSeconds: 900}), await serving(t, 'b', {ageSeconds: 500})];
  masters.unshift(Object.assign(await serving(t, 'c'), {answer: silence}));
  const client = new ListClient({masters: masters.map(({url}) => url), timeoutMs});
  t.like(await client.refresh(), {master: masters[2].url, source: 'master', stale: true});
});

test('a later run knows the learned masters, and with all of them down gives the saved list', async (t) => {
  const second = await serving(t, 'second');
  const primary = await serving(t, 'primary', {Masters: [second.url]});
  const storage = fileStorage(join(scratchDirectory(), 'not made yet'));
  const newRun = () => new ListClient({masters: primary.url, storage});
  t.is(await newRun().saved(), undefined);
  await newRun().refresh();
  primary.stop();
  t.like(await newRun().refresh(), {master: second.url, stale: false, failures: [{master: primary.url}]});
  second.stop();
  const saved = await newRun().refresh();
  t.like(saved, {source: 'saved', stale: true, servers: [entry('second')]});
  t.is(saved.failures.length, 2);
});

test('saved state is found through any configured master', async (t) => {
  const [added, second] = [await serving(t, 'added'), await serving(t, 'second')];
  const primary = await serving(t, 'primary', {Masters: [second.url]});
  const storage = fileStorage(scratchDirectory());
  const run = (...masters) => new ListClient({masters: masters.map(({url}) => url), storage});
  await run(primary, second).refresh();
  t.deepEqual(namesIn(await run(second).saved()), ['primary']);
  t.deepEqual(namesIn(await run(added, primary).saved()), ['primary']);
  added.stop();
  primary.stop();
  t.like(await run(added, primary).refresh(), {master: second.url, stale: false});
  t.deepEqual(namesIn(await run(primary).saved()), ['second']);
});

test('unrelated masters that share a storage keep their own lists and learned masters', async (t) => {
  const [stranger, second] = [await serving(t, 'stranger'), await serving(t, 'second')];
  const primary = await serving(t, 'primary', {Masters: [second.url]});
  const storage = fileStorage(scratchDirectory());
  const run = (...masters) => new ListClient({masters: masters.map(({url}) => url), storage});
  await run(primary).refresh();
  t.is(await run(stranger).saved(), undefined);
  await run(stranger, primary).refresh();
  t.deepEqual(namesIn(await run(primary).saved()), ['primary']);
  const alone = run(stranger);
  t.deepEqual(namesIn(await alone.saved()), ['stranger']);
  t.deepEqual(alone.masters, [stranger.url]);
});

test('storage that is full, missing or damaged does no harm', async (t) => {
  const {url} = await serving(t, 'a');
  const refresh = async (storage) => namesIn(await new ListClient({masters: url, storage}).refresh());
  const fail = () => {
    throw new Error('QuotaExceededError');
  };
  t.deepEqual(await refresh({getItem: fail, setItem: fail}), ['a']);
  const directory = scratchDirectory();
  for (const damage of ['{"Serv', '[7,["x"]]', '{"master":1}', '']) {
    t.deepEqual(await refresh(fileStorage(directory)), ['a']);
    for (const file of readdirSync(directory)) writeFileSync(join(directory, file), damage);
  }
});

test('details come from another master when the first lacks them', async (t) => {
  const server = entry('a', {DetailsRevision: 4});
  const first = await scriptedMaster(t);
  const second = await scriptedMaster(t, {[`servers/${server.ID}.json`]: {mods: ['hats']}});
  const client = new ListClient({masters: [first.url, second.url]});
  t.deepEqual(await client.details(server), {mods: ['hats']});
  t.is(await client.details(entry('b')), undefined);
  await t.throwsAsync(client.details(entry('b', {DetailsRevision: 1})), {code: 'no_master'});
});

test('learned masters are bounded, never less secure, and outlast a reply that lacks them', (t) => {
  const known = new KnownMasters('https://a.test/list.json');
  known.learn('https://a.test', ['https://a.test/', 'https://b.test', 'http://c.test', 'file:///x', 'junk']);
  known.learn('https://a.test', []);
  t.deepEqual(known.all, ['https://a.test', 'https://b.test']);
  const many = Array.from({length: 50}, (_, index) => `https://${index}.test`);
  known.learn('https://b.test', many);
  t.deepEqual(known.all, ['https://a.test', 'https://b.test', ...many.slice(0, 7)]);
});

test('a URL that names no master is refused, without showing a password', (t) => {
  t.throws(() => new ListClient({masters: 'master.test'}), {code: 'invalid_url', message: /"master.test"/});
  t.throws(() => new ListClient({masters: []}), {code: 'invalid_url'});
  t.notRegex(t.throws(() => new ListClient({masters: 'https://me:hunter2@a.test'})).message, /hunter2/);
});
