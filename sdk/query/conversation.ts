import {codeOf, messageOf, MusterError} from '../../common/errors.ts';
import {type Endpoint, formatEndpoint} from '../../protocol/address.ts';
import type {QueryErrorCode, QueryOptions} from './types.ts';

/**
 * Reads one datagram, or all that a TCP connection has delivered since the request. It returns undefined
 * while that is not the reply, and throws `malformed(…)` if the reply is broken.
 */
type ReplyReader<Reply> = (received: Buffer) => Reply | undefined;

interface Question {
  read: ReplyReader<unknown>;
  resolve(reply: unknown): void;
  reject(error: unknown): void;
}

/** Carries one conversation over UDP or TCP. */
export interface Channel {
  /** Calls `begin` as soon as there is room for a new attempt. */
  whenReady(begin: () => void): void;
  send(request: Buffer): void;
  /** Calls `action` once everything that has already arrived has been read. */
  afterReading(action: () => void): void;
  mayHaveDroppedReplySince(timeMs: number): boolean;
  close(): void;
}

interface AskedServer extends Endpoint {
  /** The name by which players know the server, or else its address. */
  hostname: string;
}

export const DEFAULT_TIMEOUT_MS = 2000;
export const DEFAULT_ATTEMPTS = 2;

/** The requests and replies of one query. */
export class Conversation {
  readonly server: AskedServer;
  readonly channel: Channel;
  readonly warnings: string[] = [];
  rttMs = Infinity;
  readonly #options: QueryOptions;
  #question: Question | undefined;
  #timeout: NodeJS.Timeout | undefined;
  #sentAtMs = 0;
  #failure: MusterError | undefined;

  constructor(server: AskedServer, options: QueryOptions, transport: {open(owner: Conversation): Channel}) {
    this.server = server;
    this.#options = options;
    this.channel = transport.open(this);
  }

  /** Runs an exchange of requests and replies under one timeout, and starts it again if it times out. */
  async attempt<Result>(exchange: (isRetry: boolean) => Promise<Result>): Promise<Result> {
    const {attempts = DEFAULT_ATTEMPTS} = this.#options;
    let allowed = attempts;
    for (let made = 1; ; made++) {
      try {
        return await exchange(made > 1);
      } catch (error) {
        // A decoder does not know whose reply it was given, so its message lacks the address.
        if (codeOf(error) === 'bad_reply')
          throw this.error('bad_reply', `sent a bad reply: ${messageOf(error)}`, error);
        if (codeOf(error) !== 'timeout') throw error;
        const isOurFault = this.channel.mayHaveDroppedReplySince(this.#sentAtMs);
        if (isOurFault) allowed = attempts + 1;
        if (made < allowed) continue;
        throw isOurFault
          ? this.error('socket_error', 'may have answered, but our own socket overflowed')
          : error;
      } finally {
        clearTimeout(this.#timeout);
        this.#timeout = undefined;
      }
    }
  }

  /** Attempts an exchange that many healthy servers never answer, and turns its failure into a warning. */
  async optional<Result>(
    what: string,
    exchange: (isRetry: boolean) => Promise<Result | undefined>,
  ): Promise<Result | undefined> {
    let warning = `The server did not send its ${what}.`;
    try {
      const result = await this.attempt(exchange);
      if (result !== undefined) return result;
    } catch (error) {
      if (error === this.#failure || !(error instanceof MusterError)) throw error;
      if (error.code === 'bad_reply') warning = `Asked for its ${what}, ${error.message}`;
    }
    this.warnings.push(warning);
    return undefined;
  }

  ask<Reply>(request: Buffer, read: ReplyReader<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      const question = {read, resolve, reject};
      this.#question = question;
      // Only the first request of an attempt waits for room. Each later one takes the place of a reply.
      if (this.#timeout) return this.tell(request);
      this.channel.whenReady(() => {
        if (this.#question !== question) return;
        this.#expireIn(this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
        this.tell(request);
      });
    });
  }

  /** Sends without waiting for a reply. */
  tell(request: Buffer): void {
    if (this.#failure) return;
    this.#sentAtMs = performance.now();
    this.channel.send(request);
  }

  /** Ends an exchange by waiting a short time for one more reply, which need not come. */
  waitForMore<Reply>(waitMs: number, read: ReplyReader<Reply>): Promise<Reply | undefined> {
    return new Promise((resolve) => {
      this.#question = {read, resolve, reject: () => resolve(undefined)};
      this.#expireIn(waitMs);
    });
  }

  receive(received: Buffer): void {
    if (!this.#question || !this.#timeout) return;
    const elapsedMs = performance.now() - this.#sentAtMs;
    try {
      const reply = this.#question.read(received);
      if (reply === undefined) return;
      this.rttMs = Math.min(this.rttMs, elapsedMs);
      this.#question.resolve(reply);
      this.#question = undefined;
    } catch (error) {
      this.failAttempt(error);
    }
  }

  expire(): void {
    const {protocol, timeoutMs = DEFAULT_TIMEOUT_MS} = this.#options;
    this.failAttempt(this.error('timeout', `did not answer ${protocol} within ${timeoutMs} ms`));
  }

  failAttempt(error: unknown): void {
    this.#question?.reject(error);
    this.#question = undefined;
  }

  /** Ends the whole conversation. */
  fail(error: MusterError<QueryErrorCode>): void {
    this.#failure = error;
    this.failAttempt(error);
  }

  /** An error whose message starts with the server's address. */
  error(code: QueryErrorCode, predicate: string, cause?: unknown): MusterError<QueryErrorCode> {
    const {ip, port} = this.server;
    return new MusterError(code, `${formatEndpoint(ip, port)} ${predicate}.`, cause ? {cause} : undefined);
  }

  #expireIn(waitMs: number): void {
    clearTimeout(this.#timeout);
    // If this process was stalled, a reply that came in time may still be waiting in the socket.
    const timeout = setTimeout(
      () => this.channel.afterReading(() => this.#timeout === timeout && this.expire()),
      waitMs,
    );
    this.#timeout = timeout;
  }
}
