import {once} from 'node:events';
import type {Server} from 'node:http';
import type {AddressInfo} from 'node:net';
import {codeOf, messageOf, MusterError} from '../common/errors.ts';
import {formatEndpoint} from '../protocol/address.ts';

/** Gives the URL at which this machine reaches the server. `setting` is what to change if that fails. */
export async function listen(
  server: Server,
  {host, port}: {host: string; port: number},
  setting: string,
): Promise<string> {
  try {
    await once(server.listen({host, port, backlog: 4096}), 'listening');
  } catch (cause) {
    const problem = codeOf(cause) === 'EADDRINUSE' ? 'the port is already in use' : messageOf(cause);
    throw new MusterError(
      'listen',
      `cannot listen on ${formatEndpoint(host, port)}: ${problem}; see ${setting}`,
      {cause},
    );
  }
  return `http://${localEndpoint({host, port: (server.address() as AddressInfo).port})}`;
}

/** Where this machine reaches what listens at an address, which may be a wildcard. */
export function localEndpoint({host, port}: {host: string; port: number}): string {
  return formatEndpoint(host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host, port);
}
