import {randomInt} from 'node:crypto';
import test from 'ava';
import {decodePacket, encodePacket, TYPE} from '../../../protocol/dqp/packet.ts';
import {BEACON_PORTS} from '../../../protocol/lan.ts';
import {discoverLan} from '../../../sdk/lan/discover.ts';
import {addressesToSweep, Subnet} from '../../../sdk/lan/subnet.ts';
import {runMuster} from '../../helpers/process.ts';
import {startHost, startScriptedServer} from '../../helpers/query.ts';
import {until} from '../../helpers/wait.ts';

/** Each test has a part of loopback to itself. Only Linux has more of it than 127.0.0.1. */
function loopbackNetwork() {
  const prefix = `127.${randomInt(100, 250)}.${randomInt(256)}`;
  const networks = [`${prefix}.1/28`];
  const search = (options) => discoverLan({networks, waitMs: 300, ...options});
  return {
    at: (last) => `${prefix}.${last}`,
    networks,
    search,
    /** Searches again if a loaded machine answered too late. */
    async find(count) {
      return until(async () => {
        const servers = (await search()).filter(({Game}) => Game === prefix);
        return servers.length >= count && servers;
      });
    },
    host: (t, last, facts) =>
      startHost(t, {Game: prefix, ...facts}, {address: `${prefix}.${last}`, lan: true}),
    prefix,
  };
}

test('a sweep finds every server of a machine, beyond the ports that it tries', async (t) => {
  const {at, host, find} = loopbackNetwork();
  const games = [];
  for (let index = 0; index < 6; index++) games.push(await host(t, 9, {Port: 7777 + index, Players: index}));
  await host(t, 9, {Port: 7777 + 5, Players: 5});
  const servers = (await find(6)).toSorted((a, b) => a.Port - b.Port);
  t.like(
    servers,
    games.map((game, Players) => ({
      IP: at(9),
      Players,
      ...(Players < 5 && {SQPPort: game.host.port}),
      QueryProtocol: 'dqp',
      IsLan: true,
    })),
  );
  t.is(servers.length, 6);
});

test('a server that came late moves down to a swept port when the others have left', async (t) => {
  const {host, find} = loopbackNetwork();
  const early = [];
  while (early.length < 4) early.push(await host(t, 9));
  await host(t, 9, {Name: 'Late'});
  await Promise.all(early.map((game) => game.host.close()));
  t.like(await find(1), [{Name: 'Late'}]);
});

test('a server is found without DQP, keeps its list ID, and is mended as a master would mend it', async (t) => {
  const {at, host, find} = loopbackNetwork();
  const game = await host(t, 1, {Name: '<color=red>Hi', Map: 'a\x1b', Mode: 'one\ttwo'});
  await host(t, 2, {Name: '\x1b'});
  game.status.listId = 'abcdefghijklmnop';
  game.host.setEnabled('dqp', false);
  t.like(
    (await find(2)).toSorted((a, b) => a.IP.localeCompare(b.IP)),
    [
      {ID: 'abcdefghijklmnop', Name: 'Hi', Map: 'a', Mode: 'one two', QueryProtocol: 'a2s'},
      {Name: `${at(2)}:7777`},
    ],
  );
});

test('a hidden or unlisted server does not answer discovery, until it is public again', async (t) => {
  const {host, find} = loopbackNetwork();
  await host(t, 1, {Name: 'Hidden', HideAddress: true, JoinUrl: 'noray://relay.example.com/abc'});
  const lobby = await host(t, 2, {Name: 'Lobby', Unlisted: true});
  await host(t, 3, {Name: 'Open'});
  t.deepEqual(
    (await find(1)).map(({Name}) => Name),
    ['Open'],
  );
  lobby.status.update({Unlisted: false});
  t.deepEqual((await find(2)).map(({Name}) => Name).sort(), ['Lobby', 'Open']);
});

test('a beacon cannot send players outside its own network', async (t) => {
  const {at, prefix, find} = loopbackNetwork();
  for (const address of ['127.1.1.1', 'localhost', at(5)]) {
    const info = {
      name: 'Claim',
      app: prefix,
      lan: {instance: address, query_protocol: 'dqp', query_port: 1, address},
    };
    const respond = (request) => {
      const {type, transactionId} = decodePacket(request);
      const payload = Buffer.from(JSON.stringify({sections: {info}}));
      return [encodePacket({type: type === TYPE.ping ? TYPE.pong : TYPE.result, transactionId, payload})];
    };
    await startScriptedServer(t, respond, {address: at(2), port: BEACON_PORTS.first});
  }
  t.deepEqual(
    (await find(1)).map(({IP}) => IP),
    [at(5)],
  );
});

test('a search reports progress, can be aborted, and refuses a bad network', async (t) => {
  const {host, search} = loopbackNetwork();
  await host(t, 3);
  const controller = new AbortController();
  await t.throwsAsync(
    search({waitMs: 60_000, signal: controller.signal, onProgress: () => controller.abort()}),
    {code: 'aborted'},
  );
  for (const network of ['::1/64', '127.0.0/24'])
    await t.throwsAsync(search({networks: [network]}), {code: 'invalid_option'});
});

test('muster lan prints a table', async (t) => {
  const {at, host, networks} = loopbackNetwork();
  await host(t, 3, {Map: 'pier', Players: 2, MaxPlayers: 8});
  const {stdout} = await runMuster(t, ['lan', '--network', networks[0], '--wait', '1500']);
  t.regex(stdout, new RegExp(`^Dockside +${at(3)}:7777 .* pier +2/8 +\\d+ +dqp \\d+$`, 'm'));
});

test('muster lan names the network where it found nothing', async (t) => {
  const [network] = loopbackNetwork().networks;
  const {stdout} = await runMuster(t, ['lan', '--network', network, '--wait', '0', '--sweep', '0']);
  t.is(stdout, `No server answered on ${network}.\n`);
});

test('the sweep follows from address and mask, nearest first, and is bounded', (t) => {
  const sweep = (limit, ...networks) =>
    addressesToSweep(
      networks.map((cidr) => new Subnet(cidr)),
      limit,
    );
  t.deepEqual(sweep(99, '192.168.1.10/29'), [
    '192.168.1.11',
    '192.168.1.9',
    '192.168.1.14',
    '192.168.1.12',
    '192.168.1.13',
  ]);
  t.deepEqual(sweep(99, '10.0.0.0/31', '10.1.1.1/32'), ['10.0.0.1']);
  t.true(sweep(255, '10.0.1.3/8').every((ip) => ip.startsWith('10.0.1.')));
  const mixed = sweep(768, '10.0.0.1/8', '192.168.1.1/24', '172.17.0.1/16');
  t.deepEqual([mixed.length, mixed.filter((ip) => ip.startsWith('192.')).length], [768, 253]);
  t.deepEqual(
    ['192.168.5.9/22', '10.0.0.0/31'].map((cidr) => new Subnet(cidr).broadcastAddress),
    ['192.168.7.255', undefined],
  );
});
