import {MusterError} from '../common/errors.ts';
import {splitHostPort} from '../protocol/address.ts';
import {quote} from '../protocol/text.ts';
import type {QueryTarget} from '../sdk/query/types.ts';

/** A port alone means this machine. */
export function readTarget(address: string): QueryTarget {
  const {host, port} = splitHostPort(address.trim()) ?? {};
  if (port) return {host: host || '127.0.0.1', port};
  const examples = 'example.org:27015 or [2001:db8::1]:27015';
  throw new MusterError('invalid_option', `${quote(address)} is not a host and a port, such as ${examples}.`);
}
