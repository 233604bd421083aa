import {readdirSync, readFileSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {gunzipSync} from 'node:zlib';
import test from 'ava';
import {request} from '../../helpers/http.ts';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {startMaster} from '../../helpers/master.ts';
import {start} from '../../helpers/process.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {shared} from '../../helpers/shared.ts';
import {until} from '../../helpers/wait.ts';

/** A publisher that has just started writes the list once more, after its first `LastSeen` refresh. */
async function startSettled(t, options) {
  const master = await startMaster(t, options);
  await master.post({Port: 9, Name: 'first'});
  await master.listed((servers) => servers.length === 1);
  return master;
}

const sharedMaster = shared(test, async (t) =>
  startSettled(t, {
    roles: ['api', 'publisher'],
    nginx: true,
    // Nothing expires or is refreshed for as long as can be.
    server: {serverTimeoutSeconds: 3600, maxServersPerIP: 1000},
    database: {url: await (await startMariaDB(t)).newDatabase()},
    publisher: {directory: scratchDirectory()},
  }),
);
const GZIP = {'Accept-Encoding': 'gzip'};
const parse = ({headers, bytes}) => JSON.parse(headers['content-encoding'] ? gunzipSync(bytes) : bytes);

for (const [server, urlOf] of Object.entries({nginx: ({url}) => url, 'the API': ({apiUrl}) => apiUrl})) {
  const getter = (master) => (path, headers, method) => request(urlOf(master) + path, {headers, method});

  test.serial(`${server} serves the list with validators, caching and open CORS`, async (t) => {
    const get = getter(await sharedMaster());
    const [plain, alias, packed] = await Promise.all([
      get('/list.json'),
      get('/list'),
      get('/list.json', GZIP),
    ]);
    t.like(plain.headers, {
      'content-type': 'application/json; charset=utf-8',
      'cache-control': 'no-cache',
      'cdn-cache-control': 'max-age=1',
      vary: 'Accept-Encoding',
      'access-control-allow-origin': '*',
    });
    for (const {headers} of [plain, packed, await get('/')]) t.false('last-modified' in headers);
    t.deepEqual(alias.bytes, plain.bytes);
    t.deepEqual(gunzipSync(packed.bytes), plain.bytes);
    t.is((await get('/list.json', {'If-None-Match': plain.headers.etag})).status, 304);
    t.is((await get('/list.json', {...GZIP, 'If-None-Match': packed.headers.etag})).status, 304);
    t.like(await get('/list.json', {}, 'HEAD'), {
      status: 200,
      headers: {'content-length': String(plain.bytes.length)},
    });
    t.regex(
      (await get('/list.json', {}, 'OPTIONS')).headers['access-control-allow-headers'],
      /If-None-Match/,
    );
  });

  test.serial(`${server} never answers 304 after a change of the same size`, async (t) => {
    const master = await sharedMaster();
    const get = getter(master);
    let previous;
    for (let Players = 0; Players < 8; Players++) {
      await master.post({Port: 1, Name: server, Players});
      await master.listed((servers) =>
        servers.some((entry) => entry.Name === server && entry.Players === Players),
      );
      for (const [encoding, {headers}] of previous ?? []) {
        t.is((await get('/list.json', {...encoding, 'If-None-Match': headers.etag})).status, 200);
      }
      previous = [
        [{}, await get('/list.json')],
        [GZIP, await get('/list.json', GZIP)],
      ];
    }
  });

  test.serial(`${server} never lets curl -z miss a change`, async (t) => {
    const master = await sharedMaster();
    const saved = join(scratchDirectory(), 'list.json');
    const curl = (...flags) =>
      start(t, 'curl', ['-sS', '--noproxy', '*', ...flags, '-o', saved, `${urlOf(master)}/list.json`]).ended;
    await curl();
    for (const [round, flags] of [[], ['--remote-time'], ['--compressed'], []].entries()) {
      const Name = `curl ${round} from ${server}`;
      await master.post({Port: 3, Name});
      await master.listed((servers) => servers.some((entry) => entry.Name === Name));
      await curl('-z', saved, ...flags);
      t.true(readFileSync(saved, 'utf8').includes(Name), Name);
    }
    const fileTime = statSync(join(master.directory, 'list.json')).mtime.toUTCString();
    t.is((await getter(master)('/list.json', {'If-Modified-Since': fileTime})).status, 200);
  });

  test.serial(`${server} serves only the published names, and refuses in JSON`, async (t) => {
    const master = await sharedMaster();
    const get = getter(master);
    t.true(readdirSync(master.directory).includes('.tmp'));
    for (const name of ['.tmp/1', 'list.json.tmp']) writeFileSync(join(master.directory, name), '{');
    for (const path of [
      '/.tmp/1',
      '/.lock',
      '/list.json.tmp',
      '/list.json.gz',
      '/LIST.JSON',
      '/servers/',
      '/metrics',
      '/heartbeat/',
    ]) {
      const {status, json} = await get(path);
      t.deepEqual([status, json.code], [404, 'not_found'], path);
    }
    for (const [method, path, allow] of [
      ['GET', '/heartbeat', 'POST'],
      ['TRACE', '/masters?a', 'POST'],
      ['POST', '/health', 'GET, HEAD'],
      ['TRACE', '/health', 'GET, HEAD'],
      ['DELETE', '/list.json', 'GET, HEAD, OPTIONS'],
      ['POST', '/', 'GET, HEAD, OPTIONS'],
    ]) {
      const {json, headers} = await get(path, {}, method);
      t.deepEqual([json.code, headers.allow], ['method_not_allowed', allow], `${method} ${path}`);
    }
    t.is((await get('/', {}, 'OPTIONS')).status, 204);
  });
}

test.serial('a heartbeat that changes nothing rewrites nothing', async (t) => {
  const master = await sharedMaster();
  await master.post({Port: 2, Name: 'steady'});
  const before = await master.listed((servers, list) => servers.some(({Port}) => Port === 2) && list);
  for (let count = 0; count < 5; count++) await master.post({Port: 2, Name: 'steady'});
  await master.post({Port: 2, Name: 'changed'});
  const after = await master.listed((servers, list) => servers.some(({Name}) => Name === 'changed') && list);
  t.is(after.Revision, before.Revision + 1);
});

test.serial('readers get a whole list, plain or gzip, through hundreds of rewrites', async (t) => {
  const master = await sharedMaster();
  const post = (Port, round) => master.post({Port, Name: `server ${'x'.repeat((Port + round) % 90)}`});
  await Promise.all(Array.from({length: 80}, (_, index) => post(100 + index, 0)));
  await master.listed((servers) => servers.length >= 80);

  const revisions = new Set();
  let isDone = false;
  const readers = [master.url, master.apiUrl].flatMap((url) =>
    [{}, GZIP].map(async (headers) => {
      for (let last = 0; !isDone; ) {
        const {Revision, Servers} = parse(await request(`${url}/list.json`, {headers}));
        if (Revision < last || Servers.length < 80)
          t.fail(`revision ${Revision} has ${Servers.length} servers`);
        revisions.add((last = Revision));
      }
    }),
  );
  let round = 0;
  const writing = until(
    () => post(100 + (++round % 80), round).then(() => revisions.size >= 200),
    'rewrites',
    120_000,
  );
  await t.notThrowsAsync(Promise.all([...readers, writing.finally(() => (isDone = true))]));
});
