import {readdirSync, readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {serverId} from '../../../protocol/server-id.ts';
import {ListClient} from '../../../sdk/index.ts';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {startMaster} from '../../helpers/master.ts';
import {startPingResponder} from '../../helpers/ping-responder.ts';
import {freePort} from '../../helpers/scratch.ts';
import {shared} from '../../helpers/shared.ts';
import {until} from '../../helpers/wait.ts';

/** A primary on MariaDB behind nginx, and a second tier on the embedded store. */
const sharedMasters = shared(test, async (t) => {
  const key = 'the key that the masters share';
  const quick = {serverTimeoutSeconds: 20, sqpCheckIntervalSeconds: 1};
  const database = {url: await (await startMariaDB(t)).newDatabase()};
  const primary = await startMaster(t, {nginx: true, server: quick, masters: {key}, database});
  const port = await freePort();
  const server = {...quick, port, publicUrl: `http://127.0.0.1:${port}`};
  return {primary, second: await startMaster(t, {server, masters: {key, primary: primary.url}})};
});

const lobby = {JoinUrl: 'steam://joinlobby/480/1', HideAddress: true};
const named = (master, name) => master.listed((servers) => servers.find(({Name}) => Name === name));

function publishedBytes({directory}) {
  const paths = readdirSync(directory, {recursive: true}).filter((name) => name.endsWith('.json'));
  return paths
    .map((name) => join(directory, name))
    .map((path) => (statSync(path, {throwIfNoEntry: false}) ? readFileSync(path, 'utf8') : ''))
    .join();
}

test.serial(
  'a hidden address is in no published byte of either master, and its ID does not give it away',
  async (t) => {
    const {primary, second} = await sharedMasters();
    const from = '127.77.0.1';
    const game = await startPingResponder(t, from);
    const status = {...lobby, Name: 'hidden', Port: 43_219, SQPPort: game.port, QueryWebSocketPort: 43_218};
    await primary.post(status, {from});
    await primary.post({...lobby, Name: 'portless', Details: {a: 1}}, {from});
    for (const master of [primary, second]) {
      await master.listed((servers) =>
        servers.some(({Name, SQPStatus}) => Name === 'hidden' && SQPStatus === 'online'),
      );
      t.like(await named(master, 'portless'), {
        ...lobby,
        QueryProtocol: 'none',
        SQPStatus: 'online',
        IP: undefined,
      });
    }
    const {ID} = await named(primary, 'hidden');
    t.not(ID, serverId(`${from}:43219`));
    await second.post({...status, Name: 'direct'}, {from});
    t.is((await named(second, 'direct')).ID, ID);
    for (const master of [primary, second]) t.notRegex(publishedBytes(master), /127\.77\.0\.1|Port"/);
    t.is((await new ListClient({masters: primary.url}).refresh()).servers.length, 2);
  },
);

test.serial('an unlisted server is found by its code alone, and keeps it while it stays', async (t) => {
  const {primary, second} = await sharedMasters();
  const status = {
    Name: 'private game',
    Port: 5,
    Unlisted: true,
    Secret: 'an unlisted secret',
    Details: {mod: 'private mod'},
  };
  const {total} = (await primary.get('/health')).json.servers;
  const {joinCode} = (await primary.post(status)).json;
  t.regex(joinCode, /^[2-9A-HJKMNP-Z]{8}$/);
  t.is((await primary.post({...status, Players: 2})).json.joinCode, joinCode);
  t.is((await primary.post({...status, Players: 2}, {from: '127.0.0.2'})).json.joinCode, joinCode);

  const typed = `${joinCode.slice(0, 4)}-${joinCode.slice(4)}`.toLowerCase();
  const reply = await primary.get(`/join/${typed}`);
  t.like(reply, {status: 200, headers: {'access-control-allow-origin': '*', 'cache-control': 'no-store'}});
  t.like(reply.json, {Name: 'private game', Port: 5, Players: 2, DetailsRevision: undefined});
  t.like(await new ListClient({masters: [second.url, primary.url]}).join(typed), {Name: 'private game'});
  t.is((await primary.get('/health')).json.servers.total, total);

  await primary.post({Name: 'later', Port: 6});
  for (const master of [primary, second]) {
    await named(master, 'later');
    t.notRegex(publishedBytes(master), new RegExp(`private|${joinCode}|${reply.json.ID}`));
  }
  for (const from of ['127.0.0.1', '127.0.0.2']) await primary.post({...status, Event: 'shutdown'}, {from});
  t.is((await primary.get(`/join/${joinCode}`)).status, 404);
  t.not((await primary.post(status)).json.joinCode, joinCode);
});

test.serial('a server that turns private leaves no status on either master', async (t) => {
  const {primary, second} = await sharedMasters();
  for (const [Port, privacy] of [
    [21, {Unlisted: true}],
    [22, lobby],
  ]) {
    const status = {Name: `public ${Port}`, Port, QueryProtocol: 'none'};
    await primary.post(status);
    const {ID} = await named(second, status.Name);
    await primary.post({...status, ...privacy});
    await second.listed((servers) => servers.every((server) => server.ID !== ID));
    for (const master of [primary, second]) t.is((await master.get(`/status/${ID}.json`)).status, 404);
  }
});

test.serial('wrong codes are limited, and right ones are not', async (t) => {
  const {second} = await sharedMasters();
  const {joinCode} = (await second.post({...lobby, Name: 'party', Unlisted: true})).json;
  const statusOf = async (code, from) => (await second.get(`/join/${code}`, {from})).status;
  for (let guest = 0; guest < 30; guest++) t.is(await statusOf(joinCode, '127.0.0.3'), 200);
  const guesses = await Promise.all(Array.from({length: 30}, () => statusOf('22222222', '127.0.0.4')));
  t.true(guesses.filter((status) => status === 404).length < 15);
  t.is(await statusOf(joinCode, '127.0.0.4'), 429);
  t.is(await statusOf(joinCode, '127.0.0.3'), 200);
});

test.serial('rooms on one port are servers of their own, which share their checks', async (t) => {
  const {primary, second} = await sharedMasters();
  const game = await startPingResponder(t);
  const room = (Room, more) => ({
    Port: 9,
    SQPPort: game.port,
    Room,
    Name: 'room',
    Secret: 'one secret for all rooms',
    ...more,
  });
  const rooms = (servers) => servers.filter(({Room, SQPStatus}) => Room && SQPStatus === 'online');
  await Promise.all(Array.from({length: 30}, (_, index) => primary.post(room(index))));
  for (const master of [primary, second]) await master.listed((servers) => rooms(servers).length === 30);
  const {pings} = game;
  await primary.post(room(7, {Event: 'shutdown'}));
  await until(async () => rooms((await second.list()).Servers).length === 29);
  t.false((await primary.list()).Servers.some(({Room}) => Room === '7'));
  t.true(game.pings - pings < 58, 'fewer pings than one round of both checkers would send');
});

test.serial('hosts that share an address and state no port are told apart by their Secrets', async (t) => {
  const {primary} = await sharedMasters();
  const hosts = ['the secret of Ada', 'the secret of Grace'];
  for (const Secret of hosts) await primary.post({...lobby, Name: Secret.slice(14), Secret});
  await named(primary, 'Ada');
  t.is((await primary.post({Event: 'shutdown', Secret: hosts[0]})).status, 200);
  const servers = await primary.listed((all) => !all.some(({Name}) => Name === 'Ada') && all);
  t.true(servers.some(({Name}) => Name === 'Grace'));
});

test.serial('bad input gets a refusal that names the field', async (t) => {
  const {primary} = await sharedMasters();
  for (const [fields, message] of [
    [{HideAddress: true}, /^HideAddress needs a JoinUrl/],
    [{JoinUrl: 'wss://example.com'}, /^Port is required/],
    [{Port: 1, JoinUrl: 'no link'}, /^JoinUrl must look like wss:/],
    [{Port: 1, Hostname: '203.0.113.5'}, /^Hostname must look like/],
    [{Port: 1, Room: 'x'.repeat(65)}, /^Room may hold at most 64/],
    [{...lobby, QueryProtocol: 'a2s'}, /^SQPPort or Port is required for the QueryProtocol a2s/],
  ])
    t.regex((await primary.post({Name: 'n', ...fields})).json.message, message);
});
