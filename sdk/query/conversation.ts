import {codeOf, messageOf, MusterError} from '../../common/errors.ts';
import {type Endpoint, formatEndpoint} from '../../protocol/address.ts';
import type {Deadlines} from './deadlines.ts';
import {type Lane, socketFailure} from './lane.ts';
import type {Pacer} from './pacer.ts';
import type {QueryErrorCode, QueryOptions} from './types.ts';

/** Gives nothing for a datagram that is not, or not yet, the reply. Throws for a broken one. */
export type ReplyReader<Reply> = (datagram: Buffer) => Reply | undefined;

interface Question {
  read: ReplyReader<unknown>;
  resolve(reply: unknown): void;
  reject(error: unknown): void;
}

interface Surroundings {
  lane: Lane;
  pacer: Pacer;
  deadlines: Deadlines;
}

export const DEFAULT_TIMEOUT_MS = 2000;
export const DEFAULT_ATTEMPTS = 2;

/** The requests and replies of one query. */
export class Conversation {
  readonly warnings: string[] = [];
  rttMs = Infinity;
  deadlineMs = Infinity;
  readonly #server: Endpoint;
  readonly #options: QueryOptions;
  readonly #surroundings: Surroundings;
  #question: Question | undefined;
  #sentAtMs = 0;
  #failure: MusterError | undefined;

  constructor(server: Endpoint, options: QueryOptions, surroundings: Surroundings) {
    this.#server = server;
    this.#options = options;
    this.#surroundings = surroundings;
  }

  /** Runs an exchange under one deadline, and again from its start if that passes. */
  async attempt<Result>(exchange: (isRetry: boolean) => Promise<Result>): Promise<Result> {
    const {attempts = DEFAULT_ATTEMPTS} = this.#options;
    let allowed = attempts;
    for (let made = 1; ; made++) {
      try {
        return await exchange(made > 1);
      } catch (error) {
        if (codeOf(error) === 'timeout') {
          // A reply that our own socket may have dropped is not the server's failure.
          const isOurFault = this.#surroundings.lane.backlog.fullAtMs >= this.#sentAtMs;
          if (isOurFault) allowed = attempts + 1;
          if (made < allowed) continue;
          if (isOurFault)
            throw this.error('socket_error', 'may have answered, but our own socket overflowed');
        }
        // Decoders and decompressors do not know whose reply they were given.
        const isFromDecoding = !(error instanceof MusterError) || error.code === 'bad_reply';
        throw isFromDecoding
          ? this.error('bad_reply', `sent a bad reply: ${messageOf(error)}`, error)
          : error;
      } finally {
        this.#surroundings.deadlines.forget(this);
        this.deadlineMs = Infinity;
      }
    }
  }

  /** Attempts what many healthy servers never answer, and makes a warning of its absence. */
  async optional<Result>(
    what: string,
    exchange: (isRetry: boolean) => Promise<Result | undefined>,
  ): Promise<Result | undefined> {
    try {
      const result = await this.attempt(exchange);
      if (result !== undefined) return result;
    } catch (error) {
      if (error === this.#failure) throw error;
      if (codeOf(error) === 'bad_reply') {
        this.warnings.push(`Asked for its ${what}, ${messageOf(error)}`);
        return undefined;
      }
    }
    this.warnings.push(`The server did not send its ${what}.`);
    return undefined;
  }

  ask<Reply>(request: Buffer, read: ReplyReader<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      const question = {read, resolve, reject};
      this.#question = question;
      // A request that follows a reply is already paced by the reading of that reply.
      if (this.deadlineMs < Infinity) return this.tell(request);
      this.#surroundings.pacer.pace(() => {
        if (this.#question !== question) return;
        this.#expireIn(this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
        this.tell(request);
      });
    });
  }

  /** Sends without waiting for a reply. */
  tell(request: Buffer): void {
    if (this.#failure) return;
    this.#surroundings.lane.open();
    this.#sentAtMs = performance.now();
    this.#surroundings.lane.send(request, this.#server.port, this.#server.ip, (error) => {
      if (error) this.fail(socketFailure(error));
    });
  }

  /** Ends an exchange by waiting a little for a further reply. */
  linger<Reply>(waitMs: number, read: ReplyReader<Reply>): Promise<Reply | undefined> {
    return new Promise((resolve) => {
      this.#question = {read, resolve, reject: () => resolve(undefined)};
      this.#expireIn(waitMs);
    });
  }

  receive(datagram: Buffer): void {
    if (!this.#question || this.deadlineMs === Infinity) return;
    const elapsedMs = performance.now() - this.#sentAtMs;
    try {
      const reply = this.#question.read(datagram);
      if (reply === undefined) return;
      this.rttMs = Math.min(this.rttMs, elapsedMs);
      this.#takeQuestion()?.resolve(reply);
    } catch (error) {
      this.#takeQuestion()?.reject(error);
    }
  }

  expire(): void {
    const {protocol, timeoutMs = DEFAULT_TIMEOUT_MS} = this.#options;
    this.#takeQuestion()?.reject(this.error('timeout', `did not answer ${protocol} within ${timeoutMs} ms`));
  }

  /** Ends the conversation for good. */
  fail(error: MusterError<QueryErrorCode>): void {
    this.#failure = error;
    this.#takeQuestion()?.reject(error);
  }

  /** An error whose message starts with the server's address. */
  error(code: QueryErrorCode, predicate: string, cause?: unknown): MusterError<QueryErrorCode> {
    const {ip, port} = this.#server;
    return new MusterError(code, `${formatEndpoint(ip, port)} ${predicate}.`, cause ? {cause} : undefined);
  }

  #expireIn(waitMs: number): void {
    this.deadlineMs = performance.now() + waitMs;
    this.#surroundings.deadlines.watch(this);
  }

  #takeQuestion(): Question | undefined {
    const question = this.#question;
    this.#question = undefined;
    return question;
  }
}
