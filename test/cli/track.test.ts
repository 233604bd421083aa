import {chownSync, mkdirSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {serverId} from '../../protocol/server-id.ts';
import {startDns} from '../helpers/dns.ts';
import {startGame} from '../helpers/game.ts';
import {DATABASE_SERVER, shareMariaDB} from '../helpers/mariadb.ts';
import {prepareMaster} from '../helpers/master.ts';
import {startMinecraft} from '../helpers/minecraft.ts';
import {runMuster} from '../helpers/process.ts';
import {freePort} from '../helpers/scratch.ts';

const newDatabase = shareMariaDB(test);
const QUICK = {serverTimeoutSeconds: 1, sqpCheckIntervalSeconds: 0.2, sqpFailureThreshold: 2};

const trackOn =
  (t, master) =>
  (...args) =>
    runMuster(t, ['track', ...args, '--config', master.config]);
const shown = (master, status) =>
  master.listed((servers) => servers.find(({SQPStatus}) => SQPStatus === status));

for (const store of [DATABASE_SERVER, 'the embedded store']) {
  test(`a tracked Minecraft server shows its players, goes offline and comes back, on ${store}`, async (t) => {
    const database = store === DATABASE_SERVER ? {url: await newDatabase()} : {};
    const master = await prepareMaster(t, {server: {...QUICK, maxServers: 1}, database});
    const track = trackOn(t, master);
    const minecraft = await startMinecraft(t, {port: await freePort()});
    const {port} = minecraft;
    const target = `127.0.0.1:${port}`;
    t.regex((await track('add', target, '--game', 'Blocks')).stdout, /is tracked over minecraft/);
    const serving = await master.start();
    const entry = await shown(master, 'online');
    t.like(entry, {
      Name: 'Dockside',
      Game: 'Blocks',
      Version: '1.21.4',
      Players: 2,
      MaxPlayers: 12,
      Port: port,
    });
    for (const fields of [{Name: 'Impostor'}, {Event: 'shutdown'}])
      t.like((await master.post({Port: port, ...fields})).json, {code: 'not_owner'});

    minecraft.server.close();
    t.like(await shown(master, 'offline'), {ID: entry.ID, Name: 'Dockside', Players: undefined});
    t.like((await master.post({Port: 1, Name: 'Newcomer'})).json, {code: 'list_full'});
    await serving.stop();
    t.regex(
      (await track('list')).stdout,
      new RegExp(`${target} +minecraft +offline +\\S+ +Blocks +Dockside`),
    );
    await master.start();
    (await startMinecraft(t, {port})).server.playerCount = 5;
    t.like(await shown(master, 'online'), {ID: entry.ID, Players: 5});

    t.like(await track('remove', `localhost:${port}`), {code: 0});
    await master.listed((servers) => servers.length === 0);
  });
}

test('a tracked name is described by its answers, followed, hidden while banned, and copied', async (t) => {
  const dns = await startDns(t, {'game.test': {A: ['127.0.0.1']}});
  const prepare = async (masters) => {
    const port = await freePort();
    const server = {...QUICK, port, publicUrl: `http://127.0.0.1:${port}`, dnsServers: dns.address};
    return prepareMaster(t, {server, masters: {key: 'the key that the masters share', ...masters}});
  };
  const master = await prepare();
  const second = await prepare({primary: master.url});
  await Promise.all([master.start(), second.start('api'), second.start('publisher')]);
  const facts = {
    Port: 7777,
    Name: '<color=red>Old</color> Mill',
    Map: 'docks',
    Players: 3,
    Bots: 2,
    MaxPlayers: 8,
  };
  const {status, port} = await startGame(t, facts);
  t.like(await trackOn(t, master)('add', `Game.Test.:${port}`, '--protocol', 'a2s'), {code: 0, stderr: ''});
  const entry = await shown(master, 'online');
  t.like(entry, {...facts, Name: 'Old Mill', Hostname: 'game.test', IP: '127.0.0.1', SQPPort: port});
  status.update({Map: 'yard'});
  t.like(await second.listed(([copy]) => copy.Map === 'yard' && copy), {ID: entry.ID, Hostname: 'game.test'});

  writeFileSync(join(master.home, 'bans.json'), '["127.0.0.1:7777"]');
  await master.listed((servers) => servers.length === 0);
  t.like(JSON.parse((await trackOn(t, master)('list', '--json')).stdout), [
    {target: `game.test:${port}`, isBanned: true},
  ]);
  writeFileSync(join(master.home, 'bans.json'), '[]');
  await shown(master, 'online');

  await startGame(t, {...facts, Name: 'New Mill'}, {address: '127.0.0.2', port});
  dns.zone['game.test'] = {A: ['127.0.0.2']};
  const moved = await second.listed((servers) => servers[0].Name === 'New Mill' && servers);
  t.like(moved, [{ID: entry.ID, IP: '127.0.0.2', Addresses: undefined}]);
});

test('a tracked server that also posts is listed once, by its post', async (t) => {
  const dns = await startDns(t, {'game.test': {A: ['127.0.0.1']}, 'other.test': {A: ['127.0.0.1']}});
  const master = await prepareMaster(t, {server: {...QUICK, dnsServers: dns.address}});
  const track = trackOn(t, master);
  const {port} = await startGame(t, {Port: 7777, Name: 'Tracked'});
  await Promise.all([master.start(), track('add', `game.test:${port}`, '--protocol', 'a2s')]);
  const showsOnly = (...names) =>
    master.listed(
      (servers) =>
        servers
          .map(({Name}) => Name)
          .sort()
          .join() === names.join(),
    );
  await showsOnly('Tracked');

  const post = {Port: 7777, SQPPort: port, QueryProtocol: 'a2s', Name: 'Posted', Event: 'mapLoad'};
  await master.post(post);
  await showsOnly('Posted');
  t.regex((await track('list')).stdout, /a2s +posting/);
  await master.post({...post, Hostname: 'other.test'});
  await showsOnly('Posted', 'Tracked');
  await master.post({...post, Hostname: 'game.test'});
  await showsOnly('Posted');
  await master.post({Port: 7777, Event: 'shutdown'});
  await showsOnly('Tracked');
});

test("a stranger's name for a tracked address does not hide the tracked server", async (t) => {
  const secret = 'a secret of the stranger';
  const zone = {'other.test': {A: ['127.0.0.1']}, '_muster.other.test': {TXT: [serverId('', secret)]}};
  const master = await prepareMaster(t, {server: {...QUICK, dnsServers: (await startDns(t, zone)).address}});
  const {port} = await startGame(t, {Port: 7777, Name: 'Tracked'});
  await Promise.all([master.start(), trackOn(t, master)('add', `127.0.0.1:${port}`, '--protocol', 'a2s')]);
  const post = {Port: 7777, SQPPort: port, Name: 'Stranger', Event: 'mapLoad'};
  await master.post({...post, Hostname: 'other.test', Secret: secret}, {from: '127.0.0.9'});
  const seenOf = (servers, name) => Date.parse(servers.find(({Name}) => Name === name)?.LastSeen);
  // Each review moves the tracked server's LastSeen, so this waits until it has been reviewed beside the stranger.
  const servers = await master.listed(
    (servers) => seenOf(servers, 'Tracked') > seenOf(servers, 'Stranger') + 2000 && servers,
  );
  t.is(servers.filter(({IP, Port}) => IP === '127.0.0.1' && Port === 7777).length, 2);
});

test('what cannot be tracked is refused with the reason', async (t) => {
  const dns = await startDns(t, {'inside.test': {A: ['127.0.0.3']}, 'down.test': 'failing'});
  const strict = await prepareMaster(t, {server: {dnsServers: dns.address, allowPrivateIPs: false}});
  const local = await prepareMaster(t);
  writeFileSync(join(local.home, 'bans.json'), '["127.0.0.6"]');
  const cases = [
    [strict, ['add', 'inside.test:1'], /127\.0\.0\.3 is not public/],
    [strict, ['add', 'nowhere.test:1'], /nowhere\.test has no address/],
    [strict, ['add', 'down.test:1'], /DNS gave no answer/],
    [strict, ['add', '127.1:1'], /neither an IP address nor/],
    [local, ['add', '127.0.0.6:1'], /is banned/],
    [local, ['add', `127.0.0.1:${await freePort()}`], /answered none of .*give its --protocol/],
    [local, ['remove', '127.0.0.1:1'], /is not tracked/],
  ];
  for (const [master, args, message] of cases) {
    const {code, stderr} = await trackOn(t, master)(...args);
    t.is(code, 1);
    t.regex(stderr, message);
  }
});

const asRoot = process.getuid?.() === 0 ? test : test.skip;
asRoot("a store that root makes belongs to the owner of the master's data folder", async (t) => {
  const master = await prepareMaster(t);
  mkdirSync(join(master.home, 'data'));
  chownSync(join(master.home, 'data'), 1234, 1234);
  await trackOn(t, master)('add', '127.0.0.1:1', '--protocol', 'tcp');
  t.is(statSync(join(master.home, 'data/muster.sqlite')).uid, 1234);
});
