import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import {transportOf} from '../../protocol/query-protocols.ts';
import {ASKED_PROTOCOLS, PROTOCOL_CODE} from '../protocols/index.ts';
import {Conversation, DEFAULT_ATTEMPTS, DEFAULT_TIMEOUT_MS} from './conversation.ts';
import {aborted} from './errors.ts';
import {dropUndecoded} from './undecoded.ts';
import {resolveHost} from './resolve-host.ts';
import {TcpTransport} from './tcp-transport.ts';
import type {QueryErrorCode, QueryOptions, QueryResult, QueryTarget} from './types.ts';
import {UdpTransport} from './udp-transport.ts';

const MAX_TIMEOUT_MS = 3_600_000;

const OPTION_NAMES: NamesOf<QueryOptions> = {
  protocol: true,
  timeoutMs: true,
  attempts: true,
  signal: true,
  players: true,
  rules: true,
  encoding: true,
  teams: true,
  metrics: true,
  sections: true,
  previous: true,
  secret: true,
  maxSignatureAgeSeconds: true,
};

/** Asks any number of servers at once. An idle client does not keep the process alive. */
export class QueryClient {
  readonly #udp = new UdpTransport();
  readonly #tcp = new TcpTransport();
  readonly #conversations = new Set<Conversation>();
  #isClosed = false;

  /** Rejects with a `MusterError` whose code is a `QueryErrorCode`. Any other error is a bug in Muster. */
  async query(target: QueryTarget, options: QueryOptions): Promise<QueryResult> {
    checkOptions(target, options);
    const {protocol} = options;
    const ask = ASKED_PROTOCOLS.includes(protocol) && PROTOCOL_CODE[protocol].ask;
    if (!ask) throw invalidOption(`protocol must be one of ${ASKED_PROTOCOLS.join(', ')}`);
    // Many listeners on the caller's own signal would set off Node's warning about leaks.
    const signal = options.signal && AbortSignal.any([options.signal]);
    const ip = normalizeIP(target.host) ?? (await resolveHost(target.host, signal));
    if (this.#isClosed) throw closed();
    if (signal?.aborted) throw aborted(signal);

    const transport = transportOf(protocol) === 'tcp' ? this.#tcp : this.#udp;
    const conversation = new Conversation(
      {ip, port: target.port, hostname: target.hostname ?? target.host},
      options,
      transport,
    );
    this.#conversations.add(conversation);
    const abort = (): void => signal && conversation.fail(aborted(signal));
    signal?.addEventListener('abort', abort);
    try {
      const answer = await ask(conversation, options);
      const {rttMs, warnings} = conversation;
      const result: QueryResult = {protocol, ip, rttMs: Math.round(rttMs * 100) / 100, ...answer};
      dropUndecoded(result.info, warnings, options.encoding);
      if (warnings.length > 0) result.warnings = warnings;
      return result;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#conversations.delete(conversation);
      conversation.channel.close();
    }
  }

  /** Closes the sockets. Queries in flight, and later ones, reject with `closed`. */
  close(): void {
    this.#isClosed = true;
    for (const conversation of this.#conversations) conversation.fail(closed());
    this.#udp.close();
  }
}

function checkOptions(target: QueryTarget, options: QueryOptions): void {
  if (!isObject(target)) throw invalidOption('the target must be an object with a host and a port');
  checkNames("A query's options", options, OPTION_NAMES);
  const {host, port} = target;
  const {protocol, timeoutMs = DEFAULT_TIMEOUT_MS, attempts = DEFAULT_ATTEMPTS} = options;
  if (typeof host !== 'string' || host === '') throw invalidOption('host must be an address or a name');
  if (!Number.isInteger(port) || port < 1 || port > 65_535)
    throw invalidOption('port must be a whole number from 1 to 65535');
  if (!(Number.isFinite(timeoutMs) && timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS))
    throw invalidOption(`timeoutMs must be above 0 and at most ${MAX_TIMEOUT_MS}`);
  if (!Number.isInteger(attempts) || attempts < 1)
    throw invalidOption('attempts must be a whole number from 1');
  if (options.encoding !== undefined && !isEncoding(options.encoding))
    throw invalidOption('encoding must be the name of one, such as windows-1251 or gbk');
  if (options.secret !== undefined && protocol !== 'dqp')
    throw invalidOption(`only dqp signs its replies, so a secret cannot be checked over ${protocol}`);
}

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

function invalidOption(problem: string): MusterError<QueryErrorCode> {
  return new MusterError('invalid_option', `Cannot query: ${problem}.`);
}

function closed(): MusterError<QueryErrorCode> {
  return new MusterError('closed', 'The query client is closed.');
}
