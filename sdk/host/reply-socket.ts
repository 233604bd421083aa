/** A `node:dgram` socket, or anything else that sends like one. */
export interface ReplySocket {
  send(datagram: Uint8Array, port: number, address: string): void;
}

export interface RemoteAddress {
  address: string;
  port: number;
}
