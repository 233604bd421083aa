import type {Socket} from 'node:dgram';
import {messageOf, MusterError} from '../../common/errors.ts';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {isIPv6} from '../../protocol/address.ts';
import {HOSTED_PROTOCOLS, type HostedProtocol} from '../../protocol/query-protocols.ts';
import {PROTOCOL_CODE} from '../protocols/index.ts';
import {checkStatus, type QueryPorts, type ServerStatus} from '../status.ts';
import {closeUdpSocket} from '../udp.ts';
import {Beacon} from './beacon.ts';
import {DqpBodies} from '../protocols/dqp/bodies.ts';
import {RequestLimits} from './request-limits.ts';
import {answerDatagram, bindQuerySocket, cannotListen, sendingInBatches} from './listening.ts';
import {
  checkOptions,
  checkPlayerDetail,
  checkProtocol,
  type PlayerDetail,
  type QueryHostOptions,
} from './options.ts';
import type {RemoteAddress, ReplySocket} from './reply-socket.ts';
import type {Responder, ResponderContext} from './responder.ts';
import {type Provider, PublicStatusCache} from './public-status-cache.ts';

/** Answers queries from a game's status. */
export class QueryHost {
  readonly #status: ServerStatus;
  readonly #options: QueryHostOptions;
  readonly #cache: PublicStatusCache;
  readonly #context: ResponderContext;
  readonly #responders: Map<HostedProtocol, Responder | undefined>;
  readonly #enabled: Set<string>;
  readonly #bound: QueryPorts = {};
  readonly #closers: (() => unknown)[] = [];
  /** Whoever sends datagrams must not be able to fill the game's log. */
  readonly #faultReports = new RateLimiter({perSecond: 1 / 60, burst: 3});
  #port = 0;
  #respondOnMainPort: Responder = () => undefined;

  /** Listens, and puts the ports into the status for the announcer. Rejects with a `MusterError`. */
  static async start(status: ServerStatus, options: QueryHostOptions = {}): Promise<QueryHost> {
    checkStatus('QueryHost.start', status);
    checkOptions(options);
    const host = new QueryHost(status, options);
    try {
      await host.#listen();
    } catch (error) {
      await host.close();
      throw error;
    }
    return host;
  }

  private constructor(status: ServerStatus, options: QueryHostOptions) {
    this.#status = status;
    this.#options = options;
    this.#enabled = new Set(HOSTED_PROTOCOLS.filter((protocol) => options.protocols?.[protocol] !== false));
    this.#cache = new PublicStatusCache(
      {status, dqpPort: () => this.#publicDqpPort(), report: (error) => this.#report(error)},
      options,
    );
    const bodies = new DqpBodies(() => this.#cache.current(), options);
    this.#context = {
      limits: new RequestLimits(options.rateLimit),
      publicStatus: () => this.#cache.current(),
      dqpBody: (request) => bodies.answer(request),
    };
    this.#responders = new Map(
      HOSTED_PROTOCOLS.map((name) => [name, PROTOCOL_CODE[name].answer?.(this.#context)]),
    );
    this.#closers.push(status.subscribe(() => this.#cache.markStale()));

    const {perPlayer, keyFormat, resolveKey} = options.statistics ?? {};
    if (perPlayer && !keyFormat && !resolveKey) {
      this.#report(
        new MusterError('no_statistics_key', 'statistics.perPlayer needs keyFormat or resolveKey.'),
      );
    }
  }

  /** The UDP port of every protocol that has none of its own. */
  get port(): number {
    return this.#port;
  }

  /** The ports of what is switched on. */
  get ports(): QueryPorts {
    const isOn = (name: string): boolean => this.#enabled.has(name === 'webSocket' ? 'dqp' : name);
    return Object.fromEntries(Object.entries(this.#bound).filter(([name]) => isOn(name)));
  }

  /** Takes a datagram from the game's own socket. False means that it is no query, and so the game's. */
  handle(datagram: Uint8Array, from: RemoteAddress, socket: ReplySocket): boolean {
    const bytes = Buffer.from(datagram.buffer, datagram.byteOffset, datagram.byteLength);
    return this.#answer(this.#respondOnMainPort, bytes, from, socket);
  }

  setEnabled(protocol: HostedProtocol, isEnabled: boolean): void {
    checkProtocol(protocol);
    if (isEnabled) this.#enabled.add(protocol);
    else this.#enabled.delete(protocol);
    this.#cache.discard();
    this.#status.setQueryPorts(this.ports);
  }

  setPlayerDetail(detail: PlayerDetail): void {
    checkPlayerDetail(detail);
    this.#cache.playerDetail = detail;
    this.#cache.discard();
  }

  /** Runs `provider` for each new public status, until the returned function is called. */
  addProvider(provider: Provider): () => void {
    if (typeof provider !== 'function')
      throw new MusterError('invalid_option', 'A provider must be a function.');
    this.#cache.providers.add(provider);
    this.#cache.discard();
    return () => {
      this.#cache.providers.delete(provider);
      this.#cache.discard();
    };
  }

  async close(): Promise<void> {
    this.#enabled.clear();
    await Promise.all(this.#closers.splice(0).map((close) => close()));
  }

  async #listen(): Promise<void> {
    const {port, sharedPort, protocols = {}, webSocket, lan = true} = this.#options;
    const respondOn =
      (served: () => number): Responder =>
      (datagram, peer) => {
        for (const [protocol, respond] of this.#responders) {
          const isOn = this.#enabled.has(protocol) && this.#bound[protocol] === served();
          const replies = isOn && respond?.(datagram, peer);
          if (replies) return replies;
        }
        return undefined;
      };
    const open = async (wanted: number | undefined): Promise<number> => {
      if (wanted && (wanted === this.#port || Object.values(this.#bound).includes(wanted))) return wanted;
      const socket = await bindQuerySocket(this.#options.address, wanted);
      const bound = socket.address().port;
      this.#closers.push(() => closeUdpSocket(socket));
      this.#serve(
        socket,
        respondOn(() => bound),
      );
      return bound;
    };

    this.#port = sharedPort ?? (await open(port));
    this.#respondOnMainPort = respondOn(() => this.#port);
    for (const protocol of HOSTED_PROTOCOLS) {
      const choice = protocols[protocol];
      this.#bound[protocol] = typeof choice === 'object' ? await open(choice.port) : this.#port;
    }
    if (webSocket) await this.#listenForWebSockets();
    this.#status.setQueryPorts(this.ports);
    if (lan) await this.#startBeacon();
  }

  async #listenForWebSockets(): Promise<void> {
    const {address, webSocket} = this.#options;
    const given = typeof webSocket === 'object' ? webSocket : {};
    // The TCP port with the number of a UDP port that the system picked may well be taken.
    const port = given.port ?? (this.#options.port === 0 ? 0 : (this.#bound.dqp ?? 0));
    const {listenForWebSockets} = await import('./web-socket.ts');
    const listener = await listenForWebSockets(
      {...given, address, port},
      {
        limits: this.#context.limits,
        isEnabled: () => this.#enabled.has('dqp'),
        answer: (request) => this.#context.dqpBody(request).text,
        report: (error) => this.#reportFault(error),
      },
    ).catch((cause: unknown) => Promise.reject(cannotListen('TCP', address, port, cause)));
    this.#closers.push(() => listener.close());
    this.#bound.webSocket = listener.port;
  }

  async #startBeacon(): Promise<void> {
    const {address = '::'} = this.#options;
    if (address !== '::' && isIPv6(address)) return;
    const beacon = new Beacon({
      ...this.#context,
      address: address === '::' || address === '0.0.0.0' ? undefined : address,
      identity: () => {
        const {QueryProtocol: protocol = 'ping', HideAddress, Unlisted} = this.#status.heartbeatFields;
        // The LAN may be a café's or a campus's, where any answer would show strangers who is hosting.
        if (HideAddress || Unlisted) return undefined;
        // On the LAN the real port counts, and not one that a router forwards.
        const port = this.#enabled.has(protocol) && this.#bound[protocol];
        return port ? {query_protocol: protocol, query_port: port, list_id: this.#status.listId} : undefined;
      },
      serve: (socket, responder) => this.#serve(socket, responder),
      report: (error) => this.#reportFault(error),
    });
    this.#closers.push(() => beacon.close());
    await beacon.start();
  }

  #serve(socket: Socket, respond: Responder): void {
    const sender = sendingInBatches(socket, (error) => this.#reportFault(error));
    socket.on('message', (datagram, from) => this.#answer(respond, datagram, from, sender));
    socket.on('error', (error) => this.#reportFault(error));
  }

  #answer(respond: Responder, datagram: Buffer, from: RemoteAddress, socket: ReplySocket): boolean {
    try {
      return answerDatagram(respond, datagram, from, socket);
    } catch (error) {
      this.#reportFault(error);
      return true;
    }
  }

  #publicDqpPort(): number | undefined {
    const {QueryProtocol: protocol = 'ping', SQPPort} = this.#status.heartbeatFields;
    const {dqp, [protocol]: announced} = this.ports;
    return dqp !== undefined && dqp === announced ? SQPPort : dqp;
  }

  #reportFault(cause: unknown): void {
    if (this.#faultReports.take('') > 0) return;
    this.#report(new MusterError('host_fault', `The query host met a fault: ${messageOf(cause)}`, {cause}));
  }

  #report(error: MusterError): void {
    if (!this.#options.onError) return process.emitWarning(error);
    try {
      this.#options.onError(error);
    } catch {
      process.emitWarning(error);
    }
  }
}
