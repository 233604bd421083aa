import {RateLimiter} from '../../common/rate-limiter.ts';
import {RecentMap} from '../../common/recent-map.ts';
import {siteOf} from '../../protocol/ip.ts';
import {Refusal} from '../../protocol/reply.ts';
import type {ServerHistory} from '../../protocol/server-history.ts';
import type {Session} from '../database/session.ts';
import {IS_PUBLISHED} from '../registry/rows.ts';
import {readHistory} from './read-history.ts';

const KEEP_HISTORY_MS = 5000;
const KEEP_IDS_MS = 10_000;

/** A read of the database, which all who ask for the same share until it is too old. */
interface Shared<Value> {
  value: Promise<Value>;
  untilMs: number;
}

/** Reads histories for the public, with a bounded load on the database whatever they ask for. */
export class Histories {
  readonly #session: Session;
  readonly #recent = new RecentMap<Shared<ServerHistory | undefined>>(512);
  readonly #readsOfOneSite = new RateLimiter({perSecond: 10, burst: 100});
  readonly #reads = new RateLimiter({perSecond: 50, burst: 300});
  readonly #misses = new RateLimiter({perSecond: 1, burst: 20});
  #knownIds: Shared<Set<string>> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Throws a `Refusal` if too many different servers are asked for. */
  async find(id: string, ip: string): Promise<ServerHistory | undefined> {
    // While many unknown IDs are asked for, one list of the known ones answers for them all.
    const mayMiss = !isFresh(this.#recent.get(id)) && this.#misses.take('all') === 0;
    if (!mayMiss && !isFresh(this.#recent.get(id)) && !(await this.#readKnownIds()).has(id)) return undefined;
    const history = await this.#read(id, siteOf(ip));
    if (history && mayMiss) this.#misses.refund('all');
    return history;
  }

  #read(id: string, site: string): Promise<ServerHistory | undefined> {
    const recent = this.#recent.get(id);
    if (isFresh(recent)) return recent.value;
    const waitMs = this.#readsOfOneSite.take(site) || this.#reads.take('all');
    if (waitMs > 0) {
      const message = 'The status of too many different servers has been asked for.';
      throw new Refusal('rate_limited', message, Math.ceil(waitMs / 1000));
    }
    const value = readHistory(this.#session, id);
    this.#recent.set(id, {value, untilMs: performance.now() + KEEP_HISTORY_MS});
    return value;
  }

  #readKnownIds(): Promise<Set<string>> {
    if (isFresh(this.#knownIds)) return this.#knownIds.value;
    const sql = `SELECT id FROM muster_servers WHERE ${IS_PUBLISHED} UNION ALL SELECT id FROM muster_departures`;
    const value = this.#session.query<{id: string}>(sql).then((rows) => new Set(rows.map(({id}) => id)));
    this.#knownIds = {value, untilMs: performance.now() + KEEP_IDS_MS};
    return value;
  }
}

function isFresh<Value>(shared: Shared<Value> | undefined): shared is Shared<Value> {
  return shared !== undefined && performance.now() < shared.untilMs;
}
