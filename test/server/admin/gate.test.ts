import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {ADMIN_PATHS} from '../../../scripts/openapi-admin.ts';
import {adminRoutes} from '../../../server/admin/routes.ts';
import {addModerator, adminClient} from '../../helpers/admin.ts';
import {startMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {shared} from '../../helpers/shared.ts';

const ROUTES = adminRoutes({registry: {}}).stack.map(
  ({methods, path}) => `${methods.at(-1)} ${path.replace('/admin/api/', '')}`,
);
const sharedMaster = shared(test, (file) => startMaster(file, {roles: ['api'], nginx: true}));
const admin = (t, master, ...args) => runMuster(t, ['admin', ...args, '--config', master.config]);
let lastHost = 0;
const newAddress = () => `127.17.0.${++lastHost}`;
let token;

test('the OpenAPI file has every route', (t) => {
  const described = Object.entries(ADMIN_PATHS).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.slice(11).replace('{id}', ':id')}`),
  );
  t.deepEqual(described.sort(), ROUTES.toSorted());
});

test.serial('everything is 404 until there is a moderator, and open as soon as there is one', async (t) => {
  const master = await sharedMaster();
  for (const path of ['/admin', '/admin/', '/admin/admin.js']) t.is((await master.get(path)).status, 404);
  for (const route of ROUTES) t.is((await adminClient(master.url, 'any')(route)).status, 404, route);

  token = await addModerator(t, master, 'Ada');
  t.regex((await master.get('/admin/')).bytes.toString(), /<title>Moderation/);
  t.is((await master.get('/admin')).headers.location, 'admin/');
  t.is((await admin(t, master, 'add', ' ADA ')).code, 1);
  t.regex((await admin(t, master, 'list')).stdout, /^NAME +ADDED\nAda +20\d\d-/);
});

test.serial('every route refuses no token, a wrong one and a removed one', async (t) => {
  const master = await sharedMaster();
  const removed = await addModerator(t, master, 'Bob');
  const {json: ban} = await adminClient(master.url, removed)('POST bans', {target: '127.9.9.9'});
  t.is((await admin(t, master, 'remove', 'bob')).code, 0);

  const bodyOf = (route) => (route.startsWith('POST') ? {target: '127.9.9.8'} : undefined);
  const send = (url, given, route) =>
    adminClient(url, given)(route.replace(':id', ban.id), bodyOf(route), {from: newAddress()});
  for (const url of [master.url, master.apiUrl])
    for (const given of [undefined, `${token.slice(0, -1)}x`, removed])
      for (const route of ROUTES) {
        const {status, json, headers} = await send(url, given, route);
        t.deepEqual([status, json.code, headers['www-authenticate']], [401, 'unauthorized', 'Bearer'], route);
      }
  const {entries} = (await adminClient(master.url, token)('GET audit')).json;
  t.deepEqual(
    entries.map(({action}) => action),
    ['remove_moderator', 'ban', 'add_moderator', 'add_moderator'],
  );
  for (const route of ROUTES) t.true((await send(master.url, token, route)).status < 300, route);
});

test.serial('guesses are limited for each address, and right tokens are not', async (t) => {
  const master = await sharedMaster();
  const statuses = async (given, from) => {
    const ask = () => adminClient(master.url, given)('GET keys', undefined, {from});
    return (await Promise.all(Array.from({length: 30}, ask))).map(({status}) => status);
  };
  const guesser = newAddress();
  const guesses = await statuses('guess', guesser);
  t.true(guesses.filter((status) => status === 429).length >= 18);
  t.true((await statuses(token, guesser)).includes(429));
  t.deepEqual(new Set(await statuses(token, newAddress())), new Set([200]));
});

test.serial(
  'no reply can be cached, framed or read by another site, and the log cannot be changed',
  async (t) => {
    const master = await sharedMaster();
    const ask = adminClient(master.url, token);
    const headers = {Origin: 'https://other.example', 'Access-Control-Request-Method': 'POST'};
    for (const reply of [
      await master.get('/admin/', {headers}),
      await master.get('/admin/admin.js', {headers}),
      await ask('GET servers', undefined, {headers}),
      await adminClient(master.url)('OPTIONS bans', undefined, {headers}),
    ]) {
      t.like(reply.headers, {'cache-control': 'no-store', 'x-frame-options': 'DENY'});
      t.regex(reply.headers['content-security-policy'], /frame-ancestors 'none'/);
      t.deepEqual(
        Object.keys(reply.headers).filter((name) => /^access-control|cookie/.test(name)),
        [],
      );
    }
    for (const method of ['POST', 'PUT', 'PATCH', 'DELETE']) t.is((await ask(`${method} audit`)).status, 405);
    t.is((await ask('DELETE audit/1')).status, 404);
  },
);

test.serial('no token is stored or logged', async (t) => {
  const master = await sharedMaster();
  const folder = join(master.home, 'data');
  const stored = readdirSync(folder).filter((name) => name.startsWith('muster.sqlite'));
  t.true(stored.some((name) => readFileSync(join(folder, name)).includes('Ada')));
  t.false(stored.some((name) => readFileSync(join(folder, name)).includes(token.slice(-32))));
  master.programs.api.child.kill();
  const {stdout} = await master.programs.api.ended;
  t.deepEqual([stdout.includes('a moderator acted'), stdout.includes(token)], [true, false]);
});
