import {hash} from 'node:crypto';

/** The same on every master: derived from the `Secret` and `Room` if there is a `Secret`, or else from the endpoint. */
export function serverId(endpoint: string, secret?: string, room?: string): string {
  const suffix = room === undefined ? '' : `\n${room}`;
  const source = secret === undefined ? `muster address ${endpoint}` : `muster secret ${secret}${suffix}`;
  return hash('sha256', source, 'base64url').slice(0, 16);
}
