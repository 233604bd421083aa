import {timingSafeEqual} from 'node:crypto';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {siteOf} from '../../protocol/ip.ts';
import {Refusal} from '../../protocol/reply.ts';
import {REFUSALS} from '../api/refusals.ts';
import type {Session} from '../database/session.ts';
import {hashToken, type Moderator, readModerators} from './moderators.ts';

const UNAUTHORIZED = new Refusal(
  'unauthorized',
  "This needs a moderator's token, as Authorization: Bearer TOKEN.",
);

/** Decides who is a moderator. It asks the database for each request, so one who is removed is out at once. */
export class Gate {
  readonly #session: Session;
  readonly #guesses = new RateLimiter({perSecond: 0.1, burst: 10});
  #lastRead: Promise<unknown> = Promise.resolve();
  #nextRead: Promise<Moderator[]> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** While there is no moderator, this throws the refusal of a path that does not exist. */
  async moderators(): Promise<Moderator[]> {
    // Requests that wait share the next query, so a flood of them keeps only one query running.
    this.#nextRead ??= this.#lastRead.then(() => {
      this.#nextRead = undefined;
      return readModerators(this.#session);
    });
    this.#lastRead = this.#nextRead.catch(() => {});
    const moderators = await this.#nextRead;
    if (moderators.length === 0) throw REFUSALS.notFound;
    return moderators;
  }

  /** Gives the name of the moderator whose token is in the header, or throws a `Refusal`. */
  async identify(authorization: string, ip: string): Promise<string> {
    const moderators = await this.moderators();
    const [, token] = /^Bearer +(\S+)$/i.exec(authorization) ?? [];
    if (token === undefined) throw UNAUTHORIZED;
    // Over the limit even the right token is refused, or the answer would still tell a guesser that it is right.
    const waitMs = this.#guesses.take(siteOf(ip));
    if (waitMs > 0)
      throw new Refusal('rate_limited', 'Too many wrong tokens have been tried.', Math.ceil(waitMs / 1000));
    const given = Buffer.from(hashToken(token));
    const [moderator] = moderators.filter(({tokenHash}) => timingSafeEqual(given, Buffer.from(tokenHash)));
    if (!moderator) throw UNAUTHORIZED;
    this.#guesses.refund(siteOf(ip));
    return moderator.name;
  }
}
