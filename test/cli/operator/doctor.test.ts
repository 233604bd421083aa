import {once} from 'node:events';
import fs from 'node:fs';
import {createServer} from 'node:http';
import {join} from 'node:path';
import test from 'ava';
import {examine} from '../../../cli/operator/doctor/examine.ts';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {prepareMaster} from '../../helpers/master.ts';
import {runNginx} from '../../helpers/nginx.ts';
import {runMuster} from '../../helpers/process.ts';
import {freePort} from '../../helpers/scratch.ts';

/** The failures, each as `message -> remedy` by the name of its check. */
async function failures({config}, env = {}) {
  const failed = (await examine({config, env})).filter(({status}) => status === 'failed');
  return Object.fromEntries(failed.map(({check, message, remedy}) => [check, `${message} -> ${remedy}`]));
}

test('a sound master passes, and each fault in its proxy or its roles is found', async (t) => {
  const port = await freePort();
  const master = await prepareMaster(t, {server: {publicUrl: `http://127.0.0.1:${port}`}});
  await Promise.all([
    ...['api', 'publisher', 'checker'].map((role) => master.start(role)),
    master.startNginx({port}),
  ]);
  const sound = await runMuster(t, ['doctor', '--config', master.config]);
  t.is(sound.code, 0, sound.stdout);
  for (const check of [
    'file modes',
    'database',
    'api',
    'publisher',
    'checker',
    'public list',
    'client address',
    'caching',
    'user agent',
    'origin header',
  ])
    t.regex(sound.stdout, new RegExp(`^ok +${check} `, 'm'));
  t.deepEqual(await failures(master, {MUSTER_SERVER_PUBLIC_URL: master.apiUrl}), {}, 'nginx is optional');

  const faulty = await freePort();
  const proxy = (path, header) => `location /${path}/ { proxy_pass ${master.apiUrl}/; ${header} }`;
  const cdn = (path, habit) => proxy(path, `proxy_set_header X-Real-IP $remote_addr; ${habit}`);
  const site = `server { listen 127.0.0.1:${faulty}; uninitialized_variable_warn off;
    ${proxy('drops', 'proxy_set_header X-Real-IP ""; proxy_set_header X-Forwarded-For "";')} ${proxy('passes', '')}
    ${proxy('forwards', 'proxy_set_header X-Real-IP "";')}
    ${proxy('appends', 'proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;')}
    ${cdn('stretches', 'expires 4h;')} ${cdn('strips', 'proxy_set_header Origin "";')}
    ${cdn('challenges', 'if ($http_user_agent = "") { set $bot $request_method$http_origin; } if ($bot = POST) { return 403; }')}
    location /redirects/ { return 301 ${master.url}/health; } }`;
  await runNginx(t, site, faulty);
  const through = (path) =>
    failures(master, {MUSTER_SERVER_PUBLIC_URL: `http://127.0.0.1:${faulty}/${path}`});
  t.regex(
    (await through('drops'))['client address'],
    /reached the API as 127\.0\.0\.1.* -> .*trustedProxies/,
  );
  t.regex((await through('passes'))['client address'], /forged header was believed/);
  t.regex((await through('forwards'))['client address'], /believed \(X-Forwarded-For\).* -> .*proxyHeader/);
  t.deepEqual(await through('appends'), {});
  for (const [path, check, message] of [
    ['stretches', 'caching', /max-age=14400.* -> .*Browser Cache TTL/],
    ['challenges', 'user agent', /with no User-Agent.* 403 .* -> .*bot checks/],
    ['strips', 'origin header', /any web page.* -> .*CloudFront/],
  ]) {
    const found = await through(path);
    t.deepEqual(Object.keys(found), [check]);
    t.regex(found[check], message);
  }
  t.regex((await through('redirects'))['client address'], /status 301.* -> .*no redirect/);

  fs.writeFileSync(join(master.home, 'whitelist.json'), '[hunter2]');
  await master.programs.api.printed(/last good content/);
  const broken = await failures(master);
  t.deepEqual(Object.keys(broken), ['keys', 'api']);
  t.notRegex(JSON.stringify(broken), /hunter2/);
  fs.writeFileSync(join(master.home, 'whitelist.json'), '[]');

  await Promise.all(Object.values(master.programs).map((role) => role.stop()));
  const down = await failures(master);
  for (const role of ['api', 'publisher', 'checker'])
    t.true(down[role].includes(`systemctl start muster-${role}`));
});

test("a list that is old, another master's, or no list at all fails", async (t) => {
  let body;
  const server = createServer((_request, response) => response.end(JSON.stringify(body)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  const master = await prepareMaster(t, {server: {publicUrl: `http://127.0.0.1:${server.address().port}`}});
  await master.start('publisher');
  const list = JSON.parse(fs.readFileSync(join(master.directory, 'list.json')));
  for (const [served, message] of [
    [{...list, GeneratedAt: new Date(Date.now() - 600_000)}, /is 6\d\d s old -> .*CDN/],
    [{...list, Epoch: 'other'}, /not the list of this database/],
    ['Welcome', /is not a list/],
  ]) {
    body = served;
    t.regex((await failures(master))['public list'], message);
  }
});

test('faults in the files are found with nothing running, and nothing is made', async (t) => {
  const master = await prepareMaster(t, {masters: {key: 'hunter2'}, server: {geoipFile: 'config.ini'}});
  fs.chmodSync(master.config, 0o644);
  fs.writeFileSync(join(master.home, 'bans.json'), '["nobody"]');
  const {code, stdout} = await runMuster(t, ['doctor', '--json', '--config', master.config]);
  const failed = JSON.parse(stdout).filter(({status}) => status === 'failed');
  t.is(code, 1);
  t.deepEqual(
    failed.map(({check}) => check),
    ['bans', 'countries', 'file modes', 'database', 'api'],
  );
  t.is(failed[2].remedy, `Run: chmod 600 ${master.config}`);
  t.deepEqual(fs.readdirSync(master.home), ['bans.json', 'config.ini']);
  t.regex((await failures(master, {MUSTER_SERVER_PORT: 'x'})).settings, /port must be/);
});

test('a folder that everyone can write fails', async (t) => {
  const master = await prepareMaster(t);
  fs.mkdirSync(join(master.directory, 'servers'), {recursive: true, mode: 0o755});
  for (const name of ['.', 'data', 'data/www', 'data/www/servers']) {
    const folder = join(master.home, name);
    fs.chmodSync(folder, 0o777);
    t.true((await failures(master))['file modes'].endsWith(`chmod o-w ${folder}`));
    fs.chmodSync(folder, 0o755);
  }
  t.is((await failures(master))['file modes'], undefined);
  fs.chmodSync(master.home, 0o1777);
  t.regex((await failures(master))['file modes'], /mode 1777.* -> Give the master a folder of its own/);
});

test('each fault of a MySQL database has its own remedy, and no password shows', async (t) => {
  const database = await startMariaDB(t);
  const url = await database.newDatabase();
  const master = await prepareMaster(t, {database: {url}});
  const found = async (env) => {
    const all = await failures(master, env);
    t.notRegex(JSON.stringify(all), /hunter2/);
    return all.database;
  };
  t.regex(await found({MUSTER_DATABASE_URL: `${url}x`}), /Create that database/);
  t.regex(await found(), /Load schema\.sql/);
  await database.query(fs.readFileSync(new URL('../../../schema.sql', import.meta.url), 'utf8'), 'muster1');
  t.regex(await found(), /Start the master/);
  await master.start('checker');
  t.is(await found(), undefined);
  await database.kill();
  t.regex(await found(), /ECONNREFUSED.* -> Start the database server/);
});
