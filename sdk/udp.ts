import {createSocket, type Socket, type SocketOptions} from 'node:dgram';
import {once} from 'node:events';
import {codeOf} from '../common/errors.ts';
import {isIPv6} from '../protocol/address.ts';

/** A socket for IP addresses only. Skipping Node's resolver saves about 8% of the cost of each send. */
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

export async function bindUdpSocket(address: string, port: number): Promise<Socket> {
  const socket = createUdpSocket({type: isIPv6(address) ? 'udp6' : 'udp4'});
  // Without the resolver's delay, the outcome can be known before `bind` returns.
  const listening = once(socket, 'listening');
  socket.bind({address, port, exclusive: true});
  try {
    await listening;
    return socket;
  } catch (error) {
    socket.close();
    throw error;
  }
}

/** Tries `count` ports in a row, and fails as the last of them does. */
export async function bindFirstFree(address: string, port: number, count: number): Promise<Socket> {
  try {
    return await bindUdpSocket(address, port);
  } catch (error) {
    if (count === 1 || codeOf(error) !== 'EADDRINUSE') throw error;
    return bindFirstFree(address, port + 1, count - 1);
  }
}

export async function closeUdpSocket(socket: Socket): Promise<void> {
  await once(socket.close(), 'close');
}
