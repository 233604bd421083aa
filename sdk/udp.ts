import {createSocket, type Socket, type SocketOptions} from 'node:dgram';

/** A socket for literal addresses: Node would otherwise take each one through its resolver, a tick later. */
export function createUdpSocket(options: SocketOptions): Socket {
  const family = options.type === 'udp6' ? 6 : 4;
  return createSocket({...options, lookup: (address, _options, callback) => callback(null, address, family)});
}

/** Asks for room for a burst. Linux caps the size silently; other systems refuse one that is too large. */
export function growReceiveBuffer(socket: Socket, bytes: number): void {
  for (let size = bytes; size > socket.getRecvBufferSize(); size /= 2) {
    try {
      return socket.setRecvBufferSize(size);
    } catch {
      continue;
    }
  }
}
