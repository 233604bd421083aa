import {once} from 'node:events';
import {writeFileSync} from 'node:fs';
import {request} from 'node:http';
import {join} from 'node:path';
import test from 'ava';
import {prepareMaster, startMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {until} from '../../helpers/wait.ts';

// No checker runs, so nothing is sent to the addresses that these tests claim.
const start = (t) => startMaster(t, {roles: ['api', 'publisher'], server: {serverTimeoutSeconds: 3600}});
const post = (master, ip, fields) =>
  master.post({Port: 7777, Name: 'Dockside', ...fields}, {headers: {'X-Real-IP': ip}});
const ban = (t, master, ...args) => runMuster(t, ['ban', ...args], {cwd: master.home});

test('each kind of ban takes its servers off at once, event-only ones too, and tells them why', async (t) => {
  const master = await start(t);
  const Secret = 'a secret that moves house';
  const banned = [
    ['address', '203.0.113.5', {}],
    ['address', '203.0.113.5', {Port: 7778, Event: 'mapLoad'}],
    ['range', '198.51.100.127', {Event: 'mapLoad'}],
    ['range6', '2001:db8:1:2::9', {}],
    ['port', '203.0.113.6', {Event: 'mapEnd'}],
    ['port6', '2001:db8:2::1', {}],
    ['id', '203.0.113.7', {Secret, Name: 'Mover'}],
    ['id', '2001:db8:3::1', {Secret, Name: 'Mover'}],
  ];
  const spared = [
    ['198.51.100.128', {}],
    ['203.0.113.6', {Port: 7778}],
    ['203.0.113.7', {Port: 7778}],
  ];
  for (const [, ip, fields] of banned) t.is((await post(master, ip, fields)).status, 200);
  for (const [ip, fields] of spared) await post(master, ip, {...fields, Name: 'Spared'});
  const {ID} = await master.listed((all) => all.length === 10 && all.find(({Name}) => Name === 'Mover'));

  const targets = {
    address: '203.0.113.5',
    range: '198.51.100.0/25',
    range6: '2001:db8:1::/48',
    port: '203.0.113.6:7777',
    port6: '[2001:db8:2::1]:7777',
    id: ID,
  };
  for (const [reason, target] of Object.entries(targets))
    t.is((await ban(t, master, 'add', '--reason', reason, '--', target)).code, 0);
  await master.listed((all) => all.length === 3 && all.every(({Name}) => Name === 'Spared'));

  for (const [reason, ip, fields] of [...banned, ['id', '203.0.113.99', {Secret}]]) {
    const {status, json} = await post(master, ip, fields);
    t.deepEqual([status, json.code], [403, 'banned']);
    t.is(json.message, `${targets[reason]} is banned from this master: ${reason}`);
  }
  for (const [ip, fields] of spared) t.is((await post(master, ip, fields)).status, 200);

  await ban(t, master, 'remove', '203.0.113.5');
  await until(async () => (await post(master, '203.0.113.5')).status === 200);
});

test('a ban ends by itself, a broken file keeps it, and a slow post does not outlast it', async (t) => {
  const master = await start(t);
  const write = (text) => writeFileSync(join(master.home, 'bans.json'), text);
  const headers = {'X-Real-IP': '203.0.113.5', Expect: '100-continue'};
  const slow = request(`${master.url}/heartbeat`, {method: 'POST', headers, agent: false});
  await once(slow, 'continue');

  write(JSON.stringify([{target: '203.0.113.5', reason: 'spam\u001b[2J', until: '2999-01-01'}]));
  const isBanned = async () => (await post(master, '203.0.113.5')).status === 403;
  await until(isBanned);
  const [response] = await once(slow.end('{"Port":1,"Name":"Late","Event":"mapLoad"}'), 'response');
  t.is(response.resume().statusCode, 403);
  t.regex((await post(master, '203.0.113.5')).json.message, /until 2999-01-01: spam\uFFFD\[2J$/);

  write('[{"target":');
  await master.programs.api.printed(/bans\.json.*last good content/);
  t.true(await isBanned());

  const endMs = Date.now() + 1000;
  write(JSON.stringify([{target: '203.0.113.5', until: new Date(endMs).toISOString()}]));
  await until(async () => !(await isBanned()));
  t.true(Date.now() >= endMs);
});

test('a ban made while the API was down applies at its start, and a broken file stops the start', async (t) => {
  const master = await prepareMaster(t);
  await Promise.all([master.start('api'), master.start('publisher')]);
  await post(master, '203.0.113.5', {Event: 'mapLoad'});
  await master.listed((servers) => servers.length === 1);
  await master.programs.api.stop();

  writeFileSync(join(master.home, 'bans.json'), '["nobody"]');
  const {code, stderr} = await runMuster(t, ['api', '--config', master.config]);
  t.is(code, 1);
  t.regex(stderr, /bans\.json: item 1 needs a target/);

  writeFileSync(join(master.home, 'bans.json'), '["203.0.113.5"]');
  await master.start('api');
  await master.listed((servers) => servers.length === 0);
});
