import {ExpiringSet} from '../../common/expiring-set.ts';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {siteOf} from '../../protocol/ip.ts';
import {normalizeJoinCode} from '../../protocol/join-code.ts';
import {formatTime, type ListEntry} from '../../protocol/list.ts';
import {Refusal} from '../../protocol/reply.ts';
import {entryOf, shownServers} from '../model/entry.ts';
import {isListed} from '../model/server.ts';
import type {Registry} from '../registry/registry.ts';

const UNKNOWN_CODE = new Refusal('not_found', 'No server has this join code. Its game may have ended.');

/**
 * Answers `GET /join/<code>`. Only wrong codes count against the limits, so that any number of guests behind one
 * address can join. There are 8.5e11 codes, so at these rates guessing a given one takes over a century.
 */
export class Joining {
  readonly #registry: Registry;
  readonly #ofOneSite = new RateLimiter({perSecond: 0.2, burst: 10});
  /** Sites that have guessed wrong share a small allowance, so that they cannot use up the one of everybody else. */
  readonly #ofGuessers = new RateLimiter({perSecond: 20, burst: 100});
  readonly #ofOthers = new RateLimiter({perSecond: 100, burst: 500});
  readonly #guessers = new ExpiringSet(10 * 60_000);

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  /** Throws a `Refusal`. Below a `game`'s URL, only that game's servers are found. */
  async find(typed: string, ip: string, game?: string): Promise<ListEntry> {
    const code = normalizeJoinCode(typed);
    if (code === undefined) throw UNKNOWN_CODE;
    const site = siteOf(ip);
    const shared = this.#guessers.has(site) ? this.#ofGuessers : this.#ofOthers;
    // The tokens are taken before the answer is known, since guesses that arrive together would all pass otherwise.
    const waitMs = this.#ofOneSite.take(site) || shared.take('all');
    if (waitMs > 0)
      throw new Refusal(
        'rate_limited',
        'Too many wrong join codes have been tried.',
        Math.ceil(waitMs / 1000),
      );

    const servers = shownServers((await this.#registry.servers('joinCode = ?', code)).filter(isListed));
    const [best] = servers;
    if (!best || (game !== undefined && best.game !== game)) {
      this.#guessers.add(site);
      throw UNKNOWN_CODE;
    }
    this.#ofOneSite.refund(site);
    shared.refund('all');
    // The Details of an unlisted server are in no file.
    return {...entryOf(best, servers), DetailsRevision: undefined, LastSeen: formatTime(best.postedMs)};
  }
}
