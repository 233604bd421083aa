// The datagrams that only a master of the Quake 3 family reads or writes.
import ipaddr from 'ipaddr.js';
import {type Endpoint, isIPv6} from '../../protocol/address.ts';
import {encodeCommand} from '../../sdk/protocols/quake3/messages.ts';

/** No engine sends a master more than 1,400 bytes. */
const MAX_REQUEST_BYTES = 2048;
const MAX_REPLY_BYTES = 1400;
const COMMAND = /^\xff{4}(heartbeat|infoResponse|getservers|getserversExt)\s/;
const PLAIN_HEADER = encodeCommand('getserversResponse');
const EXTENDED_HEADER = encodeCommand('getserversExtResponse');
const BACKSLASH = Buffer.from('\\');
const SLASH = Buffer.from('/');
const END_OF_LIST = Buffer.from('\\EOT\0\0\0');
const NAMED_GAME_TYPES = new Map(Object.entries({ffa: '0', tourney: '1', team: '3', ctf: '4'}));

/** Which servers of a game a client wants. */
export interface ListFilter {
  isExtended: boolean;
  empty: boolean;
  full: boolean;
  ipv4: boolean;
  ipv6: boolean;
  gameType: string | undefined;
}

export interface ListRequest {
  command: 'getservers';
  /** The older games send only their protocol number. */
  name: string | undefined;
  protocol: number;
  filter: ListFilter;
}

/** Gives undefined for a datagram that is not for a master. The query client's decoder reads an `infoResponse`. */
export function decodeRequest(
  datagram: Buffer,
): ListRequest | {command: 'heartbeat' | 'infoResponse'} | undefined {
  if (datagram.length > MAX_REQUEST_BYTES) return undefined;
  const text = datagram.toString('latin1');
  const [start = '', command] = COMMAND.exec(text) ?? [];
  if (command === undefined) return undefined;
  if (command === 'heartbeat' || command === 'infoResponse') return {command};
  // Some clients end the request with a line break or a zero byte.
  return decodeListRequest(text.slice(start.length).match(/[^\s\0]+/g) ?? [], command === 'getserversExt');
}

function decodeListRequest(words: string[], isExtended: boolean): ListRequest | undefined {
  const name = readProtocol(words[0]) === undefined ? words.shift() : undefined;
  const protocol = readProtocol(words.shift());
  if (protocol === undefined) return undefined;
  const has = (option: string): boolean => words.includes(option);
  const filter = {
    isExtended,
    empty: has('empty'),
    full: has('full'),
    ipv4: !isExtended || has('ipv4') || !has('ipv6'),
    ipv6: isExtended && (has('ipv6') || !has('ipv4')),
    gameType: words.map(gameTypeOf).findLast((type) => type !== undefined),
  };
  return {command: 'getservers', name, protocol, filter};
}

function gameTypeOf(option: string): string | undefined {
  return /^gametype=(.*)/.exec(option)?.[1] ?? NAMED_GAME_TYPES.get(option);
}

export function readProtocol(text = ''): number | undefined {
  return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

/** One server's part of a list. */
export function encodeAddress({ip, port}: Endpoint): Buffer {
  const bytes = Buffer.of(...ipaddr.parse(ip).toByteArray(), port >> 8, port & 0xff);
  return Buffer.concat([isIPv6(ip) ? SLASH : BACKSLASH, bytes]);
}

/** ioquake3 and qstat drop an address that nothing follows, so a backslash closes every datagram but the last. */
export function encodeList(addresses: Buffer[], isExtended: boolean): Buffer[] {
  const header = isExtended ? EXTENDED_HEADER : PLAIN_HEADER;
  const datagrams: Buffer[] = [];
  let parts = [header];
  let length = header.length;
  for (const part of [...addresses, END_OF_LIST]) {
    if (length + part.length + BACKSLASH.length > MAX_REPLY_BYTES) {
      datagrams.push(Buffer.concat([...parts, BACKSLASH]));
      parts = [header];
      length = header.length;
    }
    parts.push(part);
    length += part.length;
  }
  return [...datagrams, Buffer.concat(parts)];
}
