import {createSocket} from 'node:dgram';
import {once} from 'node:events';

/** A game server that answers `ping`, unless `isSilent` is set or `toDrop` packets are still to be lost. */
export async function startPingResponder(t, address = '127.0.0.1') {
  const socket = createSocket('udp4');
  const responder = {port: 0, pings: 0, isSilent: false, toDrop: 0};
  socket.on('message', (message, peer) => {
    if (String(message) !== 'ping') return;
    responder.pings++;
    if (responder.toDrop > 0) responder.toDrop--;
    else if (!responder.isSilent) socket.send('pong', peer.port, peer.address);
  });
  await once(socket.bind(0, address), 'listening');
  t.teardown(() => socket.close());
  responder.port = socket.address().port;
  return responder;
}
