import {createHmac} from 'node:crypto';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {hostname} from 'node:os';
import {join} from 'node:path';
import type {HeartbeatFacts} from '../status.ts';
import {loadUserKey} from './user-key.ts';

const NETWORK_INTERFACES = '/sys/class/net';
const PERMANENT_ADDRESS = '0';

/**
 * The secret of a server that was given none. It is the same at every start, and differs between any two servers
 * that can run at once, so no file has to be kept or locked for each server.
 */
export class DefaultSecret {
  readonly #userKey = loadUserKey();
  readonly #place: string[];

  /** `address` is the one that the game listens on. */
  constructor(address = '') {
    // A cloned disk image brings the key along, but runs under another host name or on another network card.
    this.#place = [hostname(), hardwareAddress(), address];
  }

  /** Why the secret will be another at the next start, if it will. */
  get problem(): string | undefined {
    return this.#userKey.problem;
  }

  of({Port}: HeartbeatFacts): string {
    const server = [...this.#place, Port ?? '', '', ''];
    return createHmac('sha256', this.#userKey.key).update(server.join('\n')).digest('hex');
  }
}

/**
 * Returns the MAC address of the first network card on Linux, and '' elsewhere. Virtual interfaces, such as a
 * container's, and randomised addresses are skipped, because they change at each start.
 */
function hardwareAddress(): string {
  const read = (name: string, file: string): string =>
    readFileSync(join(NETWORK_INTERFACES, name, file), 'utf8').trim();
  try {
    const card = readdirSync(NETWORK_INTERFACES)
      .sort()
      .filter((name) => existsSync(join(NETWORK_INTERFACES, name, 'device')))
      .find((name) => read(name, 'addr_assign_type') === PERMANENT_ADDRESS);
    return card === undefined ? '' : read(card, 'address');
  } catch {
    return '';
  }
}
