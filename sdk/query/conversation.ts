import {type Endpoint, formatEndpoint} from '../../protocol/address.ts';
import {codeOf, messageOf, MusterError} from '../../protocol/errors.ts';
import type {Deadlines} from './deadlines.ts';
import {type Lane, socketFailure} from './lane.ts';
import type {Pacer} from './pacer.ts';
import type {QueryErrorCode, QueryOptions} from './types.ts';

/** Gives nothing for a datagram that is not, or not yet, the reply. Throws for a broken one. */
export type ReplyReader<Reply> = (datagram: Buffer) => Reply | undefined;

interface Question {
  read: ReplyReader<unknown>;
  resolve(reply: unknown): void;
  reject(error: Error): void;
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
  async attempt<Result>(exchange: () => Promise<Result>): Promise<Result> {
    for (let left = this.#options.attempts ?? DEFAULT_ATTEMPTS; ; left--) {
      try {
        return await exchange();
      } catch (error) {
        if (left <= 1 || codeOf(error) !== 'timeout') throw error;
      } finally {
        this.#surroundings.deadlines.forget(this);
        this.deadlineMs = Infinity;
      }
    }
  }

  ask<Reply>(request: Buffer, read: ReplyReader<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      const question = {read, resolve, reject};
      this.#question = question;
      // A request that follows a reply is already paced by the reading of that reply.
      if (this.deadlineMs < Infinity) return this.#send(request);
      this.#surroundings.pacer.pace(() => {
        if (this.#question !== question) return;
        this.deadlineMs = performance.now() + (this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
        this.#surroundings.deadlines.watch(this);
        this.#send(request);
      });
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
    } catch (cause) {
      this.#takeQuestion()?.reject(this.error('bad_reply', `sent a bad reply: ${messageOf(cause)}`, cause));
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

  #send(request: Buffer): void {
    this.#sentAtMs = performance.now();
    this.#surroundings.lane.send(request, this.#server.port, this.#server.ip, (error) => {
      if (error) this.fail(socketFailure(error));
    });
  }

  #takeQuestion(): Question | undefined {
    const question = this.#question;
    this.#question = undefined;
    return question;
  }
}
