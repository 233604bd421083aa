import {hash} from 'node:crypto';
import {formatEndpoint, splitHostPort} from '../../protocol/address.ts';
import type {Place} from '../../protocol/heartbeat.ts';

/**
 * The key of a server: `address:port`, and for a room a slash and a hash of its name. Hosts that state no port may
 * well share an address, so they are told apart by their Secret.
 */
export function endpointOf(ip: string, {port, room, secret}: Place): string {
  const address = formatEndpoint(ip, port ?? 0);
  const part = port === undefined ? `${room ?? ''}\n${secret ?? ''}` : room;
  return part === undefined ? address : `${address}/${hash('sha256', part, 'base64url').slice(0, 11)}`;
}

/** The address that a server posts from. A copy of a server that hides its address has none. */
export function senderOf(endpoint: string): string | undefined {
  return splitHostPort(endpoint.split('/', 1).join())?.host;
}
