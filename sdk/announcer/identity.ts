import {createHmac} from 'node:crypto';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {hostname} from 'node:os';
import {join} from 'node:path';
import {STATUS_FIELDS} from '../../protocol/fields.ts';
import {readHeartbeatField} from '../../protocol/heartbeat-field.ts';
import {serverId} from '../../protocol/server-id.ts';
import type {ServerStatus} from '../status.ts';
import type {AnnouncerOptions} from './options.ts';
import {loadUserKey} from './user-key.ts';

const NETWORK_INTERFACES = '/sys/class/net';
const PERMANENT_ADDRESS = '0';

/**
 * A server's secret, and the `ID` that comes from it. Unless one was given, the secret is derived: it is the same at
 * every start, and differs between any two servers that can run at once, so no file is kept or locked for each server.
 */
export class Identity {
  /** Why the secret will be another at the next start, if it will. */
  readonly problem: string | undefined;
  readonly #status: ServerStatus;
  readonly #secretOf: (server: unknown[]) => string;
  #firstJoinUrl: string | undefined;

  constructor(status: ServerStatus, {secret, address}: Pick<AnnouncerOptions, 'secret' | 'address'>) {
    this.#status = status;
    if (secret) {
      this.#secretOf = () => secret;
      return;
    }
    const {key, problem} = loadUserKey();
    // A cloned disk image brings the key along, but runs under another host name or on another network card.
    const machine = [hostname(), hardwareAddress(), address];
    this.problem = problem;
    this.#secretOf = (server) =>
      createHmac('sha256', key)
        .update([...machine, ...server].join('\n'))
        .digest('hex');
  }

  get secret(): string {
    const {Port, JoinUrl, HideAddress} = this.#status.heartbeatFields;
    // Lobbies that have no Port differ in their JoinUrl. Only the first counts, so a relay may hand out a new one.
    this.#firstJoinUrl ||= JoinUrl;
    // A server that starts to hide its address must not be traceable to the entry that showed it.
    return this.#secretOf([Port || this.#firstJoinUrl, this.#room, HideAddress ? 'hidden' : '']);
  }

  get id(): string {
    return serverId('', this.secret, this.#room);
  }

  /** The Room as a master reads it, such as with its spaces trimmed. */
  get #room(): string | undefined {
    const {plain} = readHeartbeatField('Room', STATUS_FIELDS.Room, this.#status.heartbeatFields.Room);
    return typeof plain.value === 'string' ? plain.value : undefined;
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
