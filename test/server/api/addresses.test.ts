// No checker runs here, so the addresses that these tests claim are never sent anything.
import test from 'ava';
import {request} from '../../helpers/http.ts';
import {shareMariaDB} from '../../helpers/mariadb.ts';
import {startMaster} from '../../helpers/master.ts';

const newDatabase = shareMariaDB(test);
const body = {Port: 7777, Name: 'Dockside'};
const as = (ip) => ({headers: {'X-Real-IP': ip}});
const start = async (t, server, options) =>
  startMaster(t, {roles: ['api', 'publisher'], server, database: {url: await newDatabase()}, ...options});

test('by default only public addresses are listed', async (t) => {
  const master = await start(t, {allowPrivateIPs: false});
  const special = `0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 169.254.0.1 172.16.0.1 192.0.0.8 192.0.2.1 192.88.99.1
    192.168.1.1 198.18.0.1 198.51.100.1 203.0.113.5 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1
    64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 2002:a00:1::1 3fff::1 5f00::1 fc00::1 fe80::1 fec0::1 ff02::1`;
  for (const ip of special.split(/\s+/)) {
    const {status, json} = await master.post(body, as(ip));
    t.deepEqual([status, json.code], [403, 'address_not_allowed'], ip);
  }
  for (const ip of ['::ffff:11.0.0.1', '2A00:0:0::1']) t.is((await master.post(body, as(ip))).status, 200);
  const servers = await master.listed((servers) => servers.length === 2 && servers);
  t.deepEqual(servers.map(({IP}) => IP).sort(), ['11.0.0.1', '2a00::1']);
});

test('X-Real-IP counts only from a trusted peer, and nginx overwrites it', async (t) => {
  const master = await start(t, {trustedProxies: '127.0.0.1/32'}, {nginx: true});
  const direct = (options) => request(`${master.apiUrl}/heartbeat`, {body: JSON.stringify(body), ...options});
  await direct({...as('127.7.7.1'), from: '127.0.0.1'});
  await direct({...as('127.7.7.2'), from: '127.0.0.2'});
  await master.post(body, {...as('127.7.7.3'), from: '127.0.0.3'});
  const servers = await master.listed((servers) => servers.length === 3 && servers);
  t.deepEqual(servers.map(({IP}) => IP).sort(), ['127.0.0.2', '127.0.0.3', '127.7.7.1']);
  t.regex((await direct(as('127.1'))).json.message, /X-Real-IP/);
});

test('an address, or an IPv6 /64, has one token bucket', async (t) => {
  const master = await start(t, {heartbeatRatePerSecond: 0.01, heartbeatBurst: 2});
  const replies = [];
  for (const ip of ['2001:db8::1', '2001:db8::2', '2001:db8::3', '2001:db8:0:1::1']) {
    replies.push(await master.post(body, as(ip)));
  }
  t.deepEqual(
    replies.map(({status}) => status),
    [200, 200, 429, 200],
  );
  t.is(replies[2].json.code, 'rate_limited');
  t.true(Number(replies[2].headers['retry-after']) > 60);
});

test('each cap is refused with its setting, and a listed server can still refresh', async (t) => {
  const caps = {maxServers: 6, maxServersPerIP: 1, maxServersPerIPv6Site: 2, maxServersPerHostingIP: 3};
  const master = await start(t, {...caps, hostingRanges: '127.5.0.0/16'});
  const post = async (ip, Port = 1) => {
    const {status, json} = await master.post({...body, Port}, as(ip));
    return status === 200 ? 'listed' : `${status} ${json.code} ${/maxServers\w*/.exec(json.message)}`;
  };
  t.is(await post('2001:db8:1:1::1'), 'listed');
  t.is(await post('2001:db8:1:1::2'), '409 too_many_servers maxServersPerIP');
  t.is(await post('2001:db8:1:2::1'), 'listed');
  t.is(await post('2001:db8:1:3::1'), '409 too_many_servers maxServersPerIPv6Site');
  for (const port of [1, 2, 3]) t.is(await post('127.5.0.1', port), 'listed');
  t.is(await post('127.5.0.1', 4), '409 too_many_servers maxServersPerHostingIP');
  t.is(await post('127.6.0.1'), 'listed');
  t.is(await post('127.6.0.2'), '409 list_full maxServers');
  t.is(await post('127.6.0.1'), 'listed');
});

test('200 concurrent ports of one address through two APIs leave exactly 64 listed', async (t) => {
  const database = {url: await newDatabase()};
  const [master, other] = await Promise.all([
    startMaster(t, {roles: ['api', 'publisher'], nginx: true, database}),
    startMaster(t, {roles: ['api'], nginx: true, database}),
  ]);
  const replies = await Promise.all(
    Array.from({length: 200}, (_, index) => (index % 2 ? master : other).post({...body, Port: 1 + index})),
  );
  const accepted = replies.flatMap(({status}, index) => (status === 200 ? [1 + index] : []));
  t.is(accepted.length, 64);
  t.is(replies.filter(({status}) => status === 409).length, 136);
  const servers = await master.listed((servers) => servers.length >= 64 && servers);
  t.deepEqual(servers.map(({Port}) => Port).sort(), accepted.sort());
});

test('a Secret joins a server’s addresses into one entry, with the same ID on every master', async (t) => {
  const [master, other] = await Promise.all([start(t), start(t)]);
  const secret = {...body, Secret: 'sixteen-letters!'};
  await master.post({...secret, Map: 'over IPv4'}, as('127.0.0.9'));
  await master.post({...secret, Map: 'over IPv6'}, as('2001:db8::9'));
  await other.post({...secret, Port: 1});
  const [entry, ...rest] = await master.listed((servers) => servers[0]?.Addresses && servers);
  t.deepEqual(rest, []);
  t.like(entry, {IP: '127.0.0.9', Map: 'over IPv4', Addresses: [{IP: '127.0.0.9'}, {IP: '2001:db8::9'}]});
  t.is((await other.listed(([server]) => server)).ID, entry.ID);
});

test('a cap of one is worded in the singular', async (t) => {
  const master = await start(t, {maxServersPerIP: 1});
  await master.post({Port: 1, Name: 'a'});
  t.regex((await master.post({Port: 2, Name: 'b'})).json.message, /already lists 1 server,/);
});
