// Game servers that time their checks: node timed-servers.ts COUNT UDP_PORT TCP_PORT. Each line on standard input
// prints the longest time that any of them has waited since its previous check.
import {createSocket} from 'node:dgram';
import {once} from 'node:events';
import {createServer} from 'node:net';
import {PONG} from '../../protocol/ping.ts';
import {loopbackAddress} from '../fleet.ts';

const [count, udpPort, tcpPort] = process.argv.slice(2).map(Number);
const checkedAtMs = new Map();
let longestMs = 0;

function noteCheck(address) {
  const nowMs = performance.now();
  longestMs = Math.max(longestMs, nowMs - (checkedAtMs.get(address) ?? nowMs));
  checkedAtMs.set(address, nowMs);
}

const tcp = createServer((socket) => noteCheck(socket.on('error', () => {}).resume().localAddress));
await once(tcp.listen({host: '0.0.0.0', port: tcpPort, backlog: 4096}), 'listening');
for (let index = 0; index < count; index++) {
  const socket = createSocket('udp4').on('message', (_, {port, address}) => {
    noteCheck(loopbackAddress(index));
    socket.send(PONG, port, address);
  });
  await once(socket.bind(udpPort, loopbackAddress(index)), 'listening');
}
process.stdin.on('data', () => {
  const overdueMs = performance.now() - Math.min(...checkedAtMs.values());
  console.log(`longest ${Math.max(longestMs, overdueMs)}`);
});
console.log('ready');
