import {messageOf, MusterError} from '../../common/errors.ts';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {withoutAbsent} from '../../protocol/server-info.ts';
import {countPlayers} from '../query-facts.ts';
import type {ServerStatus, StatusFacts} from '../status.ts';
import type {PlayerDetail, QueryHostOptions} from './options.ts';
import {showsNames, type PublicStatus, toPublicStatus} from './public-status.ts';
import {readStatistics} from './statistics.ts';

/** Gives facts that are worked out only when someone asks. They replace the status's, in queries alone. */
export type Provider = () => StatusFacts | undefined;

interface Sources {
  status: ServerStatus;
  dqpPort(): number | undefined;
  report(error: MusterError): void;
}

const MAX_AGE_MS = 1000;

/** The one public status that every protocol answers from. */
export class PublicStatusCache {
  readonly providers = new Set<Provider>();
  playerDetail: PlayerDetail;
  readonly #sources: Sources;
  readonly #options: QueryHostOptions;
  /** An occasional change shows at once, but constant changes and queries cause only one rebuild a second. */
  readonly #rebuilds = new RateLimiter({perSecond: 1000 / MAX_AGE_MS, burst: 4});
  /** A source that fails every second is reported once, until it has worked again. */
  readonly #failing = new WeakSet<object>();
  #publicStatus: PublicStatus | undefined;
  #staleAtMs = 0;

  constructor(sources: Sources, options: QueryHostOptions) {
    this.#sources = sources;
    this.#options = options;
    this.playerDetail = options.playerDetail ?? 'full';
  }

  current(): PublicStatus {
    const nowMs = performance.now();
    if (!this.#publicStatus || (nowMs >= this.#staleAtMs && this.#rebuilds.take('', nowMs) === 0)) {
      this.#publicStatus = this.#build();
      this.#staleAtMs = nowMs + MAX_AGE_MS;
    }
    return this.#publicStatus;
  }

  markStale(): void {
    this.#staleAtMs = 0;
  }

  /** Makes the next reply show a change, however many rebuilds there have been. */
  discard(): void {
    this.#publicStatus = undefined;
  }

  #build(): PublicStatus {
    const {status} = this.#sources;
    const {statistics, maxPlayersListed = 255} = this.#options;
    const privacy = {playerDetail: this.playerDetail, maxPlayersListed};
    let facts: StatusFacts = status.heartbeatFields;
    let publicStatus = toPublicStatus(facts, privacy);
    const include = (contribution: StatusFacts | undefined): void => {
      const merged = merge(facts, contribution);
      const next = toPublicStatus(merged, privacy);
      // This throws now, while we know which source gave data that JSON cannot hold. Steam IDs never go into JSON.
      JSON.stringify({...next, facts: {...next.facts, steam: undefined}});
      [facts, publicStatus] = [merged, next];
    };

    this.#guard(status, 'The status', () => include(status.facts));
    for (const provider of this.providers) {
      this.#guard(provider, `The provider ${provider.name}`.trim(), () => include(provider()));
    }
    if (statistics) {
      const players = showsNames(this.playerDetail) ? (facts.playerList ?? []) : [];
      publicStatus.statistics = {rows: [], truncated: []};
      this.#guard(statistics, 'The statistics tracker', () => {
        publicStatus.statistics = readStatistics(statistics, players);
      });
    }
    publicStatus.dqpPort = this.#sources.dqpPort();
    return publicStatus;
  }

  #guard(source: object, name: string, read: () => void): void {
    try {
      read();
      this.#failing.delete(source);
    } catch (cause) {
      if (this.#failing.has(source)) return;
      this.#failing.add(source);
      const message = `${name} failed and was left out of query replies: ${messageOf(cause)}`;
      this.#sources.report(new MusterError('provider_failed', message, {cause}));
    }
  }
}

function merge(facts: StatusFacts, contribution: StatusFacts = {}): StatusFacts {
  if (contribution instanceof Promise) {
    // Its rejection would otherwise end the game's process.
    contribution.catch(() => undefined);
    throw new TypeError('it returned a promise, and a query cannot wait');
  }
  return {
    ...facts,
    ...countPlayers(contribution),
    ...withoutAbsent(contribution),
    gameState: {...facts.gameState, ...contribution.gameState},
    perf: {...facts.perf, ...contribution.perf},
    rules: {...facts.rules, ...contribution.rules},
  };
}
