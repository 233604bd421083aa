import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import {type Endpoint, isIPv6} from '../../protocol/address.ts';
import {QUERY_PROTOCOLS, type QueryProtocol} from '../../protocol/fields.ts';
import {isPong, PING} from '../../protocol/ping.ts';
import {asPeerAddress} from '../udp.ts';
import {aborted} from './aborted.ts';
import {askA2s} from './ask-a2s.ts';
import {askDqp} from './ask-dqp.ts';
import {askSqp} from './ask-sqp.ts';
import {Conversation, DEFAULT_ATTEMPTS, DEFAULT_TIMEOUT_MS} from './conversation.ts';
import {Deadlines} from './deadlines.ts';
import {Lane, peerKey} from './lane.ts';
import {Pacer} from './pacer.ts';
import {resolveHost} from './resolve-host.ts';
import type {Answer, QueryErrorCode, QueryOptions, QueryResult, QueryTarget} from './types.ts';

/** The most queries to one address and port at a time. Each needs a socket; further ones wait. */
const MAX_LANES = 64;
const MAX_TIMEOUT_MS = 3_600_000;

const OPTION_NAMES: NamesOf<QueryOptions> = {
  protocol: true,
  timeoutMs: true,
  attempts: true,
  signal: true,
  players: true,
  rules: true,
  teams: true,
  metrics: true,
  sections: true,
  previous: true,
  secret: true,
  maxSignatureAgeSeconds: true,
};

type Asker = (conversation: Conversation, options: QueryOptions) => Promise<Answer>;

const askPing: Asker = (conversation) =>
  conversation.attempt(() => conversation.ask(PING, (reply) => (isPong(reply) ? {info: {}} : undefined)));

const ASKERS: Record<QueryProtocol, Asker> = {ping: askPing, a2s: askA2s, dqp: askDqp, sqp: askSqp};

/** Asks any number of servers at once. An idle client does not keep the process alive. */
export class QueryClient {
  readonly #pacer = new Pacer();
  readonly #deadlines = new Deadlines(this.#pacer);
  readonly #lanes: Record<'udp4' | 'udp6', Lane[]> = {udp4: [], udp6: []};
  readonly #waitingForLane = new Map<string, Set<() => void>>();
  readonly #bySignal = new Map<AbortSignal, Set<Conversation>>();
  #isClosed = false;

  /** Rejects with a `MusterError` whose code is a `QueryErrorCode`. */
  async query(target: QueryTarget, options: QueryOptions): Promise<QueryResult> {
    checkOptions(target, options);
    const {protocol, signal} = options;
    const server = {
      ip: asPeerAddress(target.host) ?? (await resolveHost(target.host, signal)),
      port: target.port,
    };
    const key = peerKey(server.ip, server.port);
    const lane = this.#freeLane(server, key);
    const interruption = this.#isClosed ? closed() : signal?.aborted ? aborted(signal) : undefined;
    if (interruption) {
      this.#wakeNext(key);
      throw interruption;
    }
    if (!lane) {
      await this.#waitForLane(key, signal);
      return this.query({host: server.ip, port: server.port}, options);
    }

    const conversation = new Conversation(server, options, {
      lane,
      pacer: this.#pacer,
      deadlines: this.#deadlines,
    });
    lane.receivers.set(key, conversation);
    if (signal) this.#watch(signal, conversation);
    try {
      const answer = await ASKERS[protocol](conversation, options);
      const {rttMs, warnings} = conversation;
      const result: QueryResult = {protocol, ip: server.ip, rttMs: Math.round(rttMs * 100) / 100, ...answer};
      if (warnings.length > 0) result.warnings = warnings;
      return result;
    } finally {
      lane.receivers.delete(key);
      if (signal) this.#unwatch(signal, conversation);
      this.#wakeNext(key);
    }
  }

  /** Closes the sockets. Queries in flight, and later ones, reject with `closed`. */
  close(): void {
    this.#isClosed = true;
    const error = closed();
    for (const lane of Object.values(this.#lanes).flat()) {
      for (const conversation of lane.receivers.values()) conversation.fail(error);
      lane.close();
    }
  }

  #freeLane({ip}: Endpoint, key: string): Lane | undefined {
    const type = isIPv6(ip) ? 'udp6' : 'udp4';
    const lanes = this.#lanes[type];
    const free = lanes.find(({receivers}) => !receivers.has(key));
    if (free || lanes.length === MAX_LANES) return free;
    lanes.push(new Lane(type, this.#pacer));
    return lanes.at(-1);
  }

  #waitForLane(key: string, signal?: AbortSignal): Promise<void> {
    const waiting = this.#waitingForLane.get(key) ?? new Set();
    this.#waitingForLane.set(key, waiting);
    // A signal of its own, or many waiters on one signal would set off Node's warning about leaks.
    const ownSignal = signal && AbortSignal.any([signal]);
    return new Promise((resolve) => {
      const wake = (): void => {
        ownSignal?.removeEventListener('abort', wake);
        waiting.delete(wake);
        if (waiting.size === 0) this.#waitingForLane.delete(key);
        resolve();
      };
      waiting.add(wake);
      ownSignal?.addEventListener('abort', wake);
    });
  }

  #wakeNext(key: string): void {
    this.#waitingForLane.get(key)?.values().next().value?.();
  }

  /** Queries that share a signal share one listener. */
  #watch(signal: AbortSignal, conversation: Conversation): void {
    const conversations = this.#bySignal.get(signal) ?? new Set();
    if (conversations.size === 0) signal.addEventListener('abort', this.#onAbort);
    this.#bySignal.set(signal, conversations.add(conversation));
  }

  #unwatch(signal: AbortSignal, conversation: Conversation): void {
    const conversations = this.#bySignal.get(signal);
    conversations?.delete(conversation);
    if (conversations?.size) return;
    this.#bySignal.delete(signal);
    signal.removeEventListener('abort', this.#onAbort);
  }

  readonly #onAbort = ({target}: Event): void => {
    const signal = target as AbortSignal;
    const error = aborted(signal);
    for (const conversation of this.#bySignal.get(signal) ?? []) conversation.fail(error);
  };
}

function checkOptions(target: QueryTarget, options: QueryOptions): void {
  if (!isObject(target)) throw invalidOption('the target must be an object with a host and a port');
  checkNames("A query's options", options, OPTION_NAMES);
  const {host, port} = target;
  const {protocol, timeoutMs = DEFAULT_TIMEOUT_MS, attempts = DEFAULT_ATTEMPTS} = options;
  if (typeof host !== 'string' || host === '') throw invalidOption('host must be an address or a name');
  if (!Number.isInteger(port) || port < 1 || port > 65_535)
    throw invalidOption('port must be a whole number from 1 to 65535');
  if (!QUERY_PROTOCOLS.includes(protocol))
    throw invalidOption(`protocol must be one of ${QUERY_PROTOCOLS.join(', ')}`);
  if (!(Number.isFinite(timeoutMs) && timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS))
    throw invalidOption(`timeoutMs must be above 0 and at most ${MAX_TIMEOUT_MS}`);
  if (!Number.isInteger(attempts) || attempts < 1)
    throw invalidOption('attempts must be a whole number from 1');
  if (options.secret !== undefined && protocol !== 'dqp')
    throw invalidOption(`only dqp signs its replies, so a secret cannot be checked over ${protocol}`);
}

function invalidOption(problem: string): MusterError<QueryErrorCode> {
  return new MusterError('invalid_option', `Cannot query: ${problem}.`);
}

function closed(): MusterError<QueryErrorCode> {
  return new MusterError('closed', 'The query client is closed.');
}
