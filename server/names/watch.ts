import {Refusal} from '../../protocol/reply.ts';
import type {Admission} from '../intake/admission.ts';
import {
  afterBan,
  afterLookup,
  afterPostingItself,
  afterReview,
  type Circumstances,
} from '../model/lifecycle.ts';
import {isListed, type Server} from '../model/server.ts';
import type {Registry} from '../registry/registry.ts';
import {IS_NAMED_OR_TRACKED} from '../registry/rows.ts';
import {findDoubles} from './doubles.ts';
import type {NameLookups, NameRecords} from './lookups.ts';
import {verifyName} from './verify.ts';

const STEP_MS = 250;
const LOOKUPS_PER_STEP = 50;
const ROUNDS_PER_TIMEOUT = 4;

interface Review {
  endpoint: string;
  hostname: string | undefined;
  records?: NameRecords;
}

/**
 * Reviews, round after round, the servers whose standing can change without a post: those with a host name, which
 * may move, and tracked ones, whose ban may end or whose server may post for itself. It never waits for DNS, so slow
 * names cannot hold up the others.
 */
export class NameWatch {
  readonly #lookups: NameLookups;
  readonly #admission: Admission;
  readonly #registry: Registry;
  readonly #roundMs: number;
  #waiting: Review[] = [];
  readonly #ready: Review[] = [];
  #doubles = new Set<string>();
  #nextRoundMs = 0;

  constructor(lookups: NameLookups, admission: Admission, registry: Registry, timeoutMs: number) {
    this.#lookups = lookups;
    this.#admission = admission;
    this.#registry = registry;
    this.#roundMs = timeoutMs / ROUNDS_PER_TIMEOUT;
  }

  /** Gives the milliseconds until the next step. */
  async step(): Promise<number> {
    await this.#registry.change(
      this.#ready.splice(0),
      (server, now, review) =>
        server.nameClaim?.hostname === review.hostname ? this.#review(server, now, review) : server,
      'banned',
    );
    if (this.#waiting.length === 0 && performance.now() >= this.#nextRoundMs) {
      const servers = await this.#registry.servers(IS_NAMED_OR_TRACKED);
      this.#doubles = await findDoubles(this.#registry, servers);
      const shownTwice = servers.filter((server) => isListed(server) && this.#doubles.has(server.endpoint));
      await this.#registry.change(shownTwice, afterPostingItself, 'replaced');
      this.#waiting = servers.map(({endpoint, nameClaim}) => ({endpoint, hostname: nameClaim?.hostname}));
      this.#nextRoundMs = performance.now() + this.#roundMs;
    }
    this.#startLookups();
    return STEP_MS;
  }

  #startLookups(): void {
    for (let started = 0; started < LOOKUPS_PER_STEP; ) {
      const review = this.#waiting.pop();
      if (!review) return;
      if (review.hostname === undefined) {
        this.#ready.push(review);
        continue;
      }
      if (!this.#lookups.isCached(review.hostname)) started++;
      void this.#lookups.lookUp(review.hostname).then((records) => this.#ready.push({...review, records}));
    }
  }

  #review(server: Server, now: Circumstances, {records}: Review): Server | undefined {
    try {
      const claim = server.nameClaim;
      const current =
        claim && records
          ? afterLookup(server, verifyName(server, claim, records, this.#admission), now)
          : server;
      this.#admission.refuseIfBanned(current);
      return this.#doubles.has(server.endpoint) ? current : afterReview(current, now);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return afterBan(server, now);
    }
  }
}
