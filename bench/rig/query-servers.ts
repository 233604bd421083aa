// query-servers.ts echo|host COUNT: listens on loopback, and prints the ports.
import {QueryHost} from '../../sdk/host/host.ts';
import {sendingInBatches} from '../../sdk/host/listening.ts';
import {ServerStatus} from '../../sdk/status.ts';
import {bindUdpSocket} from '../../sdk/udp.ts';
import {UNLIMITED} from '../../test/helpers/query.ts';

/** The echo has the same kind of socket as a query host, and sends its replies in the same batches. */
async function echo() {
  const socket = await bindUdpSocket('127.0.0.1', 0);
  const batches = sendingInBatches(socket, console.error);
  socket.on('message', (datagram, {port, address}) => batches.send(datagram, port, address));
  return [socket.address().port];
}

/** One query host answers on every port, because a thousand hosts in one process would slow the client down. */
async function host(count) {
  const status = new ServerStatus({
    Name: 'Dockside | EU | 24/7',
    Port: 7777,
    Game: 'ex',
    Version: '1.4.2',
    Map: 'ex_docks',
    MaxPlayers: 32,
    Tags: ['eu', 'casual'],
    playerList: Array.from({length: 16}, (_, score) => ({name: `Player ${score}`, score})),
    rules: Object.fromEntries(Array.from({length: 20}, (_, value) => [`sv_setting_${value}`, value])),
  });
  const queryHost = await QueryHost.start(status, {
    address: '127.0.0.1',
    port: 0,
    lan: false,
    rateLimit: UNLIMITED,
  });
  const ports = [queryHost.port];
  while (ports.length < count) {
    const socket = await bindUdpSocket('127.0.0.1', 0);
    socket.on('message', (datagram, from) => queryHost.handle(datagram, from, socket));
    ports.push(socket.address().port);
  }
  return ports;
}

const [kind, count] = process.argv.slice(2);
console.log(JSON.stringify(await {echo, host}[kind](Number(count))));
