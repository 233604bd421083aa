export const PING = Buffer.from('ping');
export const PONG = Buffer.from('pong');

/** A server that is scripted in a shell, or in C, may add a line break or a zero byte. */
export function isPong(datagram: Buffer): boolean {
  return datagram.length >= 4 && datagram.length <= 6 && datagram.readUInt32BE() === PONG.readUInt32BE();
}
