// A process of game servers: node game-servers.ts FIRST COUNT LIVE PORT. Each has a socket at an address of its own.
// The silent servers, from index LIVE on, have sockets too: Linux is slow to find that no socket of a port matches.
import {createSocket} from 'node:dgram';
import {once} from 'node:events';
import {QueryHost, ServerStatus} from '../../sdk/index.ts';
import {loopbackAddress} from '../fleet.ts';

const [first, count, live, port] = process.argv.slice(2).map(Number);
const status = new ServerStatus({Name: 'Bench', Game: 'bench', Map: 'docks', Players: 3, MaxPlayers: 16});
const rateLimit = {perSecond: 1e9, burst: 1e9};
const host = await QueryHost.start(status, {sharedPort: port, lan: false, rateLimit});

await Promise.all(
  Array.from({length: count}, (_, offset) => {
    const socket = createSocket('udp4');
    if (first + offset < live) socket.on('message', (datagram, from) => host.handle(datagram, from, socket));
    return once(socket.bind(port, loopbackAddress(first + offset)), 'listening');
  }),
);
console.log('ready');
