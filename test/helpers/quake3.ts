// Game servers and clients of the Quake 3 master protocol, written from the protocol's description.
import {createSocket} from 'node:dgram';
import {once} from 'node:events';
import ipaddr from 'ipaddr.js';
import {formatEndpoint} from '../../protocol/address.ts';
import {prepareMaster} from './master.ts';
import {quake3Replies} from './other-games.ts';
import {freePort} from './scratch.ts';
import {until} from './wait.ts';

export const NO_BUDGETS = {networkBytesPerSecond: 10 ** 12, totalBytesPerSecond: 10 ** 12};
export const ARENA = {'game arena': {names: 'OpenArena', quake3: 'Quake3Arena 68 71'}};
export const ARENA_INFO = {
  hostname: 'Dockside',
  mapname: 'oa_dm1',
  gamename: 'Quake3Arena',
  protocol: 71,
  gametype: 0,
  clients: 2,
  sv_maxclients: 8,
};

export const datagramOf = (text) => Buffer.from(`\xff\xff\xff\xff${text}`, 'latin1');

export const infoString = (values) =>
  Object.entries(values)
    .flatMap(([key, value]) => (value === undefined ? [] : `\\${key}\\${value}`))
    .join('');

/** A master with the game `arena`, whose `udpPort` is open over IPv4 unless `host` says otherwise. */
export async function startQuake3Master(
  t,
  {roles = ['serve'], host = '127.0.0.1', quake3, ...sections} = {},
) {
  const udpPort = await freePort();
  const listen = formatEndpoint(host, udpPort);
  const master = await prepareMaster(t, {...ARENA, ...sections, quake3: {listen, ...quake3}});
  await Promise.all(roles.map((role) => master.start(role)));
  return Object.assign(master, {udpPort, udpHost: host});
}

/** A socket at `address` that talks to a master. `received` holds what it was sent. */
export async function startPeer(t, {udpHost, udpPort}, address = '127.0.0.1') {
  const socket = createSocket(address.includes(':') ? 'udp6' : 'udp4');
  await once(socket.bind(0, address), 'listening');
  t.teardown(() => socket.close());
  const received = [];
  socket.on('message', (datagram) => received.push(datagram));
  const {port} = socket.address();
  const send = (text) => socket.send(datagramOf(text), udpPort, udpHost);
  return {socket, port, endpoint: formatEndpoint(address, port), received, send};
}

/** A game server that has sent its heartbeat. It answers from `info`, or not at all while that is undefined. */
export async function startQuake3Server(t, master, values, address) {
  const server = {...(await startPeer(t, master, address)), info: {...ARENA_INFO, ...values}};
  server.socket.on('message', (request, from) => {
    for (const reply of server.info ? quake3Replies(request, infoString(server.info)) : [])
      server.socket.send(reply, from.port, from.address);
  });
  server.send('heartbeat QuakeArena-1\n');
  return server;
}

/** Starts many servers, each at an address of its own, in groups that no socket's buffer overflows with. */
export async function startQuake3Fleet(t, master, count, first = 0) {
  for (let at = first; at < first + count; at++) {
    const server = await startQuake3Server(t, master, {}, `127.1.${at >> 7}.${1 + (at % 128)}`);
    if (at % 50 === 0) await until(() => server.received.length > 0);
  }
}

/** Reads a reply as ioquake3 does, which takes an address only if another separator follows it. */
export function addressesIn(datagram) {
  const addresses = [];
  let at = /^\xff{4}getservers(Ext)?Response/.exec(datagram.toString('latin1'))[0].length;
  for (;;) {
    const end = at + {0x5c: 7, 0x2f: 19}[datagram[at]];
    if (![0x5c, 0x2f].includes(datagram[end])) return addresses;
    const ip = ipaddr.fromByteArray([...datagram.subarray(at + 1, end - 2)]).toString();
    addresses.push(formatEndpoint(ip, datagram.readUInt16BE(end - 2)));
    at = end;
  }
}

export const isLastOfList = (datagram) => datagram.toString('latin1').endsWith('\\EOT\0\0\0');

/** Sends a request from a peer, and gives the datagrams of the reply. */
export async function fetchDatagrams(peer, request = 'getservers 71 empty full') {
  peer.received.length = 0;
  peer.send(request);
  await until(() => peer.received.some(isLastOfList), `the reply to ${request}`, 5000);
  return [...peer.received];
}

export async function fetchServers(peer, request) {
  return (await fetchDatagrams(peer, request)).flatMap(addressesIn);
}
