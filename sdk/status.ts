import {isDeepStrictEqual} from 'node:util';
import {messageOf, MusterError} from '../common/errors.ts';
import {isObject} from '../common/is-object.ts';
import {checkNames} from '../common/option-names.ts';
import {type HeartbeatBody, STATUS_FIELDS} from '../protocol/fields.ts';
import {QUERY_PROTOCOLS, type QueryProtocol} from '../protocol/query-protocols.ts';
import {checkPlayerList, countPlayers, QUERY_FACT_NAMES, type QueryFacts} from './query-facts.ts';

/** What a heartbeat says of a server. */
export type HeartbeatFacts = Partial<Omit<HeartbeatBody, 'Event' | 'APIKey' | 'Secret'>>;

/** Capitalised facts go to masters and to those who ask; the others only to those who ask. */
export type StatusFacts = Removable<HeartbeatFacts & QueryFacts>;

/** Spelt out for programs that compile with `exactOptionalPropertyTypes`. */
type Removable<Facts> = {[Name in keyof Facts]?: Facts[Name] | undefined};

export type QueryPorts = Partial<Record<QueryProtocol | 'webSocket', number>>;

/** Hears which of the heartbeat's fields changed: none, when an update held only facts for queries. */
type StatusListener = (changedFields: (keyof HeartbeatFacts)[]) => void;

const HEARTBEAT_NAMES = [...Object.keys(STATUS_FIELDS), 'Details'] as (keyof HeartbeatFacts)[];
const FACT_NAMES = {
  ...Object.fromEntries(HEARTBEAT_NAMES.map((name) => [name, true] as const)),
  ...QUERY_FACT_NAMES,
};

/** All that a game server says of itself. The announcer and the query host both read it. */
export class ServerStatus {
  /** The server's `ID` on masters, if it is known beforehand. It joins a LAN result to its list entry. */
  listId: string | undefined;
  readonly #listeners = new Set<StatusListener>();
  #stated: StatusFacts = {};
  #queryPorts: QueryPorts = {};
  #heartbeatFields: HeartbeatFacts = {};

  constructor(facts: StatusFacts = {}) {
    this.update(facts);
  }

  /** The heartbeat's share of the facts, absent ones left out. A change makes a new object. */
  get heartbeatFields(): Readonly<HeartbeatFacts> {
    return this.#heartbeatFields;
  }

  get facts(): Readonly<StatusFacts> {
    return {...this.#stated, ...this.#heartbeatFields};
  }

  /** Replaces the facts that are named and keeps the rest; `undefined` removes one. If it throws, nothing changes. */
  update(facts: StatusFacts): void {
    checkFacts(facts);
    this.#replace({...this.#stated, ...facts}, this.#queryPorts);
  }

  /** For the query host: where it listens. What the game states, such as a forwarded port, wins. */
  setQueryPorts(ports: QueryPorts): void {
    this.#replace(this.#stated, ports);
  }

  /** Calls `listener` after each update, until the returned function is called. */
  subscribe(listener: StatusListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #replace(stated: StatusFacts, ports: QueryPorts): void {
    const derived: HeartbeatFacts = {...queryAddress(ports, stated.QueryProtocol), ...countPlayers(stated)};
    const valueOf = (name: keyof HeartbeatFacts): unknown => stated[name] ?? derived[name];
    const changed = HEARTBEAT_NAMES.filter(
      (name) => !isDeepStrictEqual(valueOf(name), this.#heartbeatFields[name]),
    );
    if (changed.length > 0) {
      const present = HEARTBEAT_NAMES.filter((name) => valueOf(name) !== undefined);
      this.#heartbeatFields = Object.fromEntries(present.map((name) => [name, copyOf(name, valueOf(name))]));
    }
    this.#stated = stated;
    this.#queryPorts = ports;
    for (const listener of this.#listeners) listener(changed);
  }
}

/** Values are copied, so that an array which the game edits and passes again counts as changed. */
function copyOf(name: string, value: unknown): unknown {
  try {
    return structuredClone(value);
  } catch (cause) {
    throw new MusterError('invalid_option', `${name} must hold plain data: ${messageOf(cause)}`, {cause});
  }
}

/** The protocol that the game states, or else the one that says most, with its port. */
function queryAddress(ports: QueryPorts, stated: QueryProtocol | undefined): HeartbeatFacts {
  const protocol = stated ?? QUERY_PROTOCOLS.find((name) => ports[name]);
  return {QueryProtocol: protocol, SQPPort: protocol && ports[protocol], QueryWebSocketPort: ports.webSocket};
}

function checkFacts(facts: StatusFacts): void {
  const key = isObject(facts) && ['APIKey', 'Secret'].find((name) => name in facts);
  if (key) throw new MusterError('unknown_fact', `A status is public: give ${key} to the announcer.`);
  checkNames("A server's facts", facts, FACT_NAMES, 'unknown_fact');
  checkPlayerList(facts.playerList);
}

export function checkStatus(caller: string, status: unknown): void {
  if (status instanceof ServerStatus) return;
  throw new MusterError(
    'invalid_option',
    `The first argument of ${caller} must be a new ServerStatus(facts).`,
  );
}
