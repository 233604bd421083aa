import test from 'ava';
import {serverId} from '../../../protocol/server-id.ts';
import {mergeLanServers} from '../../../sdk/lan/merge.ts';

function entry(IP, fields) {
  const {Port = 7777} = fields ?? {};
  return {
    ID: serverId(`${IP}:${Port}`),
    IP,
    Port,
    SQPPort: 7980,
    Name: 'Dockside',
    IsOfficial: false,
    SQPStatus: 'online',
    ...fields,
  };
}
const onLan = (fields) => entry('192.168.1.20', {IsLan: true, PingMs: 1, ...fields});
const addresses = (servers) => servers.map(({IP}) => IP);

test('a server on both is one entry at its LAN address, with what only the master knows', (t) => {
  const ID = 'abcdefghijklmnop';
  const stranger = entry('203.0.113.9');
  const listed = entry('203.0.113.5', {ID, Port: 17_777, Players: 1, Country: 'SE', SQPStatus: 'offline'});
  const [merged, ...rest] = mergeLanServers([stranger, listed], [onLan({ID, Players: 2})]);
  t.like(merged, {
    ID,
    IP: '192.168.1.20',
    Port: 7777,
    Players: 2,
    Country: 'SE',
    SQPStatus: 'online',
    IsLan: true,
  });
  t.deepEqual(addresses(merged.Addresses), ['192.168.1.20', '203.0.113.5']);
  t.deepEqual(rest, [stranger]);
});

test('the official mark stays only where the master lists the LAN address', (t) => {
  const official = {ID: 'abcdefghijklmnop', IsOfficial: true};
  t.like(mergeLanServers([entry('192.168.1.20', official)], [onLan()]), [
    {...official, IsLan: true},
    undefined,
  ]);
  t.false(mergeLanServers([entry('203.0.113.5', official)], [onLan({ID: official.ID})])[0].IsOfficial);
});

test('without a Secret, a server behind a router is known by its name and port, unless that is ambiguous', (t) => {
  const twin = entry('203.0.113.5');
  t.like(mergeLanServers([twin], [onLan()]), [{ID: twin.ID, IP: '192.168.1.20'}, undefined]);
  t.is(mergeLanServers([twin, entry('203.0.113.6')], [onLan()]).length, 3);
  t.is(mergeLanServers([twin], [onLan({Name: 'Other'})]).length, 2);
  t.is(mergeLanServers([twin], [onLan({ID: 'made_from_secret'})]).length, 2);
});
