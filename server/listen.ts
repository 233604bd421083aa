import {once} from 'node:events';
import type {Server} from 'node:http';
import type {AddressInfo} from 'node:net';
import {codeOf, messageOf, MusterError} from '../common/errors.ts';
import {formatEndpoint} from '../protocol/address.ts';
import type {HostPort} from './settings/kinds.ts';

/** Gives the URL at which this machine reaches the server. `setting` is what to change if that fails. */
export async function listen(
  server: Server,
  {host, port}: {host: string; port: number},
  setting: string,
): Promise<string> {
  try {
    await once(server.listen({host, port, backlog: 4096}), 'listening');
  } catch (cause) {
    throw cannotListen({host, port}, setting, cause);
  }
  return `http://${localEndpoint({host, port: (server.address() as AddressInfo).port})}`;
}

export function cannotListen({host, port}: HostPort, setting: string, cause: unknown): MusterError {
  const problem = codeOf(cause) === 'EADDRINUSE' ? 'the port is already in use' : messageOf(cause);
  const message = `cannot listen on ${formatEndpoint(host, port)}: ${problem}; see ${setting}`;
  return new MusterError('listen', message, {cause});
}

/** Where this machine reaches what listens at an address, which may be a wildcard. */
export function localEndpoint({host, port}: {host: string; port: number}): string {
  return formatEndpoint(host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host, port);
}
