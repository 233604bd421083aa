import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {serverId} from '../../../protocol/server-id.ts';
import {startDns} from '../../helpers/dns.ts';
import {prepareMaster} from '../../helpers/master.ts';
import {startTcpServer} from '../../helpers/other-games.ts';
import {freePort} from '../../helpers/scratch.ts';
import {until} from '../../helpers/wait.ts';

const KEY = 'a whitelisted key';
const SECRET = 'a secret of sixteen characters';

/** No checker runs unless `roles` has one, so that public addresses can be named and are never sent anything. */
async function startNamedMaster(t, dns, {roles = ['api', 'publisher'], server, ...sections} = {}) {
  const master = await prepareMaster(t, {
    server: {dnsServers: dns.address, serverTimeoutSeconds: 1, ...server},
    ...sections,
  });
  const write = (file, items) => writeFileSync(join(master.home, file), JSON.stringify(items));
  write('whitelist.json', [KEY]);
  await Promise.all(roles.map((role) => master.start(role)));
  return {
    ...master,
    write,
    /** An event keeps the server listed with no further post. */
    announce: async (Name, fields, options) =>
      (await master.post({Name, Port: 1, Event: 'mapLoad', ...fields}, options)).json,
    shows: (name, expected) =>
      master.listed((servers) => {
        const found = servers.find(({Name}) => Name === name);
        return (
          (found ? `${found.Hostname ?? 'unnamed'} ${found.IP}` : 'absent') === expected && (found ?? true)
        );
      }),
  };
}

const from = (ip) => ({headers: {'X-Real-IP': ip}});
const askedAgain = async (dns, name) => {
  const count = () => dns.asked.filter((question) => question === `TXT _muster.${name}`).length;
  const before = count();
  await until(() => count() >= before + 2);
};

test("a name needs the sender's address, a key or its TXT record, and is followed with no further post", async (t) => {
  const dns = await startDns(t, {
    'own.test': {A: ['8.0.0.9', '8.0.0.1']},
    'far.test': {A: ['8.0.1.1'], AAAA: ['2a00::1']},
    '_muster.far.test': {TXT: ['something else', `${serverId('', SECRET)} ${serverId('other')}`]},
  });
  const master = await startNamedMaster(t, dns, {server: {allowPrivateIPs: false}});
  await master.announce('own', {Hostname: 'OWN.test.'}, from('8.0.0.9'));
  await master.announce('keyed', {Hostname: 'far.test', APIKey: KEY}, from('8.0.0.2'));
  await master.announce('recorded', {Hostname: 'far.test', Secret: SECRET}, from('8.0.0.3'));
  await master.announce('stranger', {Hostname: 'far.test'}, from('8.0.0.4'));
  await master.shows('own', 'own.test 8.0.0.9');
  await master.shows('keyed', 'far.test 8.0.1.1');
  await master.shows('recorded', 'far.test 8.0.1.1');
  const {ID} = await master.shows('stranger', 'unnamed 8.0.0.4');
  const {message} = await until(async () => {
    const {warnings} = await master.announce('stranger', {Hostname: 'far.test'}, from('8.0.0.4'));
    return warnings.find(({code, message}) => code === 'hostname_unverified' && message.includes(ID));
  });
  t.regex(message, /TXT record _muster\.far\.test/);
  t.notRegex(message, /8\.0\.1\.1/);

  dns.zone['own.test'] = {A: ['8.0.0.1']};
  dns.zone['far.test'] = {AAAA: ['2a00::2']};
  await master.shows('own', 'unnamed 8.0.0.9');
  await master.shows('keyed', 'far.test 2a00::2');
  await master.shows('recorded', 'far.test 2a00::2');

  dns.zone['far.test'] = dns.zone['_muster.far.test'] = 'failing';
  await askedAgain(dns, 'far.test');
  t.falsy((await master.announce('again', {Hostname: 'far.test', Secret: SECRET}, from('8.0.0.3'))).warnings);
  master.write('whitelist.json', []);
  await master.shows('keyed', 'unnamed 8.0.0.2');
  await master.shows('again', 'far.test 2a00::2');

  Object.assign(dns.zone, {'far.test': {A: ['8.0.1.1']}, '_muster.far.test': {TXT: [ID]}});
  await master.shows('again', 'unnamed 8.0.0.3');
  await master.shows('stranger', 'far.test 8.0.1.1');
});

test('a name that is rebound to a private or a banned address does not take the server there', async (t) => {
  const dns = await startDns(t, {'moving.test': {A: ['10.0.0.1', '8.0.1.1']}});
  const master = await startNamedMaster(t, dns, {server: {allowPrivateIPs: false}});
  const announce = () => master.announce('moving', {Hostname: 'moving.test', APIKey: KEY}, from('8.0.0.2'));
  master.write('bans.json', ['8.6.6.0/24']);
  await announce();
  await master.shows('moving', 'moving.test 8.0.1.1');

  dns.zone['moving.test'] = {A: ['127.0.0.1', '192.168.0.1'], AAAA: ['::ffff:10.0.0.1', '::1', 'fd00::1']};
  await master.shows('moving', 'unnamed 8.0.0.2');
  await until(async () => (await announce()).warnings[0].message.includes('no public address'));

  dns.zone['moving.test'] = {A: ['8.0.1.1', '8.6.6.6']};
  await master.shows('moving', 'absent');
  t.is(await until(async () => (await announce()).code), 'banned');
});

test("the checker asks a name's address only with a proof, and never for a hidden address", async (t) => {
  const dns = await startDns(t, {'game.test': {A: ['127.0.0.1']}, 'hidden.test': {A: ['127.0.0.1']}});
  let connections = 0;
  const [game, victim] = [await startTcpServer(t), await startTcpServer(t, () => connections++)];
  const server = {serverTimeoutSeconds: 60, sqpFailureThreshold: 1};
  const master = await startNamedMaster(t, dns, {roles: ['serve'], server});
  const fields = {Hostname: 'game.test', QueryProtocol: 'tcp', Port: victim.port};
  const hidden = {Hostname: 'hidden.test', HideAddress: true, JoinUrl: 'steam://lobby', APIKey: KEY};
  await master.announce('stranger', fields, {from: '127.0.0.2'});
  await master.announce('hidden', {...fields, ...hidden}, {from: '127.0.0.3'});
  await master.announce('keyed', {...fields, Port: game.port, APIKey: KEY}, {from: '127.0.0.4'});
  const servers = await master.listed(
    (all) => all.length === 3 && all.every(({SQPStatus}) => SQPStatus !== 'pending') && all,
  );
  t.deepEqual(servers.map(({Name, Hostname, SQPStatus}) => `${Name} ${Hostname} ${SQPStatus}`).sort(), [
    'hidden undefined offline',
    'keyed game.test online',
    'stranger undefined offline',
  ]);
  t.is(connections, 0);
  t.false(dns.asked.includes('A hidden.test'));
});

test('one TXT record serves every room, and a second tier shows each named server once', async (t) => {
  const dns = await startDns(t, {
    'rooms.test': {A: ['127.0.0.9']},
    '_muster.rooms.test': {TXT: [serverId('', SECRET)]},
    'neighbour.test': {A: ['127.0.0.9']},
  });
  const start = async (masters) => {
    const port = await freePort();
    const server = {port, publicUrl: `http://127.0.0.1:${port}`, serverTimeoutSeconds: 30};
    return startNamedMaster(t, dns, {server, masters: {key: 'the key that the masters share', ...masters}});
  };
  const primary = await start();
  const second = await start({primary: primary.url});
  const fields = {Hostname: 'rooms.test', Secret: SECRET, Room: 'a'};
  await primary.announce('a', fields);
  await primary.announce('b', {...fields, Room: 'b'});
  await primary.announce(
    'neighbour',
    {Hostname: 'neighbour.test', APIKey: KEY, Room: 'a'},
    {from: '127.0.0.2'},
  );
  for (const name of ['a', 'b']) await second.shows(name, 'rooms.test 127.0.0.9');
  await second.shows('neighbour', 'neighbour.test 127.0.0.9');

  await second.announce('direct', fields);
  t.is((await second.shows('direct', 'rooms.test 127.0.0.9')).Addresses, undefined);
  t.is((await second.list()).Servers.length, 3);
  await second.announce('direct', {...fields, Event: 'shutdown'});
  await second.listed((servers) => servers.every(({Name}) => ['b', 'neighbour'].includes(Name)));
});
