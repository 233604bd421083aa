import {hash} from 'node:crypto';

/** The same on every master: derived from the `Secret` if there is one, or else from address and port. */
export function serverId(endpoint: string, secret?: string): string {
  const source = secret === undefined ? `muster address ${endpoint}` : `muster secret ${secret}`;
  return hash('sha256', source, 'base64url').slice(0, 16);
}
