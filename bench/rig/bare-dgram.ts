// bare-dgram.ts HEX…: answers every datagram with the given ones, and prints its port.
import {sendingInBatches} from '../../sdk/host/listening.ts';
import {bindUdpSocket} from '../../sdk/udp.ts';

const replies = process.argv.slice(2).map((hex) => Buffer.from(hex, 'hex'));
const socket = await bindUdpSocket('127.0.0.1', 0);
const batches = sendingInBatches(socket, console.error);
socket.on('message', (_request, {port, address}) => {
  for (const reply of replies) batches.send(reply, port, address);
});
console.log(socket.address().port);
