import {isDeepStrictEqual} from 'node:util';
import {MusterError} from '../protocol/errors.ts';
import {type HeartbeatBody, STATUS_FIELDS} from '../protocol/fields.ts';
import {quote} from '../protocol/text.ts';
import {QUERY_FACT_NAMES, type QueryFacts} from './query-facts.ts';

/** What a heartbeat says of a server. */
export type HeartbeatFacts = Partial<Omit<HeartbeatBody, 'Event' | 'APIKey' | 'Secret'>>;

/** Capitalised facts go to masters and to those who ask; the others only to those who ask. */
export type StatusFacts = HeartbeatFacts & QueryFacts;

export type QueryAddress = Pick<HeartbeatFacts, 'QueryProtocol' | 'SQPPort' | 'QueryWebSocketPort'>;

/** Hears which of the heartbeat's fields changed: none, when an update held only facts for queries. */
export type StatusListener = (changedFields: (keyof HeartbeatFacts)[]) => void;

const HEARTBEAT_NAMES = [...Object.keys(STATUS_FIELDS), 'Details'] as (keyof HeartbeatFacts)[];
const KNOWN_NAMES = new Set<string>([...HEARTBEAT_NAMES, ...QUERY_FACT_NAMES]);

/** All that a game server says of itself. The announcer and the query host both read it. */
export class ServerStatus {
  readonly #listeners = new Set<StatusListener>();
  readonly #stated: StatusFacts = {};
  #queryAddress: QueryAddress = {};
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

  /** Replaces the facts that are named and keeps the rest; `undefined` removes one. */
  update(facts: StatusFacts): void {
    const unknown = Object.keys(facts).find((name) => !KNOWN_NAMES.has(name));
    if (unknown !== undefined) throw unknownFact(unknown);
    Object.assign(this.#stated, facts);
    this.#publish();
  }

  /** For the query host: where it listens. What the game states, such as a forwarded port, wins. */
  setQueryAddress(address: QueryAddress): void {
    this.#queryAddress = address;
    this.#publish();
  }

  /** Calls `listener` after each update, until the returned function is called. */
  subscribe(listener: StatusListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #publish(): void {
    const derived: HeartbeatFacts = {...this.#queryAddress, ...countPlayers(this.#stated)};
    const valueOf = (name: keyof HeartbeatFacts): unknown => this.#stated[name] ?? derived[name];
    const changed = HEARTBEAT_NAMES.filter(
      (name) => !isDeepStrictEqual(valueOf(name), this.#heartbeatFields[name]),
    );
    if (changed.length > 0) {
      const present = HEARTBEAT_NAMES.filter((name) => valueOf(name) !== undefined);
      // A copy, so that an array which the game edits and passes again counts as changed.
      this.#heartbeatFields = structuredClone(
        Object.fromEntries(present.map((name) => [name, valueOf(name)])),
      );
    }
    for (const listener of this.#listeners) listener(changed);
  }
}

function countPlayers({playerList}: QueryFacts): HeartbeatFacts {
  if (!playerList) return {};
  const Bots = playerList.filter(({bot}) => bot).length;
  return {Players: playerList.length - Bots, Bots};
}

function unknownFact(name: string): MusterError {
  const known = [...KNOWN_NAMES];
  const spelling = known.find((candidate) => candidate.toLowerCase() === name.toLowerCase());
  const hint = ['APIKey', 'Secret'].includes(name)
    ? 'A status is public: give that to the announcer.'
    : spelling
      ? `Did you mean ${spelling}?`
      : `The facts are ${known.join(', ')}.`;
  return new MusterError('unknown_fact', `A server status has no ${quote(name)}. ${hint}`);
}
