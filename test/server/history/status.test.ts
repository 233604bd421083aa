import test from 'ava';
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {serverId} from '../../../protocol/server-id.ts';
import {renderBadge} from '../../../server/history/badge.ts';
import {Histories} from '../../../server/history/histories.ts';
import {startMaster} from '../../helpers/master.ts';
import {makeStore} from '../../helpers/registry.ts';

const idAt = (port, ip = '127.0.0.1') => serverId(`${ip}:${port}`);
const DOCKSIDE = {Port: 1, Name: '^1Dock & Side', Players: 3, MaxPlayers: 16, QueryProtocol: 'none'};

test('the status and the badge are served, and nginx keeps them whatever the query string', async (t) => {
  const master = await startMaster(t, {roles: ['api'], nginx: true});
  const [json, svg] = ['json', 'svg'].map((extension) => `/status/${idAt(1)}.${extension}`);
  await master.post(DOCKSIDE);
  const status = await master.get(json);
  t.like(status.json, {IsListed: true, Entry: {ID: idAt(1), Players: 3}, Day: {PeakPlayers: 3}});
  t.is(status.headers['access-control-allow-origin'], '*');
  const badge = await master.get(svg);
  t.regex(badge.bytes.toString(), /<title>Dock &#38; Side: 3\/16 online<\/title>/);
  t.like(badge.headers, {
    'content-type': 'image/svg+xml; charset=utf-8',
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-cache',
  });

  const unknown = await master.get(`/status/${idAt(2)}.json`);
  t.like(unknown, {status: 404, json: {code: 'not_found'}, headers: {'access-control-allow-origin': '*'}});
  const unknownBadge = await master.get(`/status/${idAt(2)}.svg`);
  t.is(unknownBadge.status, 404);
  t.regex(unknownBadge.bytes.toString(), /server: unknown/);

  master.programs.api.child.kill('SIGKILL');
  await master.programs.api.ended;
  t.deepEqual((await master.get(`${json}?fresh=1`)).json, status.json);
  t.is((await master.get(`${svg}?fresh=1`)).bytes.toString(), badge.bytes.toString());
  t.is((await master.get(`/status/${idAt(3)}.json`)).status, 503);
});

test('a ban is given as the reason, and takes the name off the badge', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  await master.post(DOCKSIDE, {from: '127.0.0.9'});
  await master.listed((servers) => servers.length === 1);
  writeFileSync(join(master.home, 'bans.json'), JSON.stringify([{target: '127.0.0.9'}]));
  await master.listed((servers) => servers.length === 0);
  const path = `/status/${idAt(1, '127.0.0.9')}`;
  t.like((await master.get(`${path}.json`)).json, {IsListed: false, Reason: 'banned'});
  t.regex((await master.get(`${path}.svg`)).bytes.toString(), /<title>server: offline</);
});

test("a server's name stays text in its badge", (t) => {
  const Name = '</text><script>&\uffff\ud800\u0001]]>';
  const badge = renderBadge({IsListed: true, Entry: {Name, SQPStatus: 'online'}});
  t.true(badge.includes('>&#60;/text&#62;&#60;script&#62;&#38;]]&#62;</text>'));
  const long = renderBadge({IsListed: true, Entry: {Name: '港'.repeat(128), SQPStatus: 'pending'}});
  t.regex(long, /<title>港{19}…: checking</);
});

test('a crowd, random IDs and a crawler all make few reads of the database', async (t) => {
  const store = await makeStore(t, null);
  const api = await store.open({maxServersPerIP: 200});
  await Promise.all(Array.from({length: 200}, (_, index) => api.post(index + 1, {QueryProtocol: 'none'})));
  const session = api.registry.newSession();
  t.teardown(() => session.close());
  let reads = 0;
  const use = session.use.bind(session);
  session.use = (task) => (reads++, use(task));
  const histories = new Histories(session);
  const ask = (count, idOf, ip = '127.0.0.1') =>
    Promise.allSettled(Array.from({length: count}, (_, index) => histories.find(idOf(index), ip)));

  t.true((await ask(1000, () => idAt(1))).every(({value}) => value.IsListed));
  t.is(reads, 1);
  t.true(
    (await ask(1000, (index) => idAt(1000 + index))).every(
      ({status, value}) => status === 'fulfilled' && !value,
    ),
  );
  t.true(reads < 50);
  const crawled = await ask(200, (index) => idAt(1 + index), '127.0.0.2');
  t.is(crawled.at(-1).reason.code, 'rate_limited');
  t.true((await histories.find(idAt(200), '127.0.0.3')).IsListed);
});
