import {Resolver} from 'node:dns/promises';
import {setTimeout as sleep} from 'node:timers/promises';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {RecentMap} from '../../common/recent-map.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import {isServerId} from '../../protocol/list.ts';
import type {Settings} from '../settings/definitions.ts';

export const RECORD_PREFIX = '_muster.';

const MAX_POST_WAIT_MS = 1000;
const MAX_CACHED_NAMES = 32_768;
/** A lookup is kept for its TTL, but for at least one server timeout and at most this many. */
const MAX_CACHED_TIMEOUTS = 10;
const MAX_ADDRESSES = 32;
const MAX_IDS = 256;
/** These errors are answers: they say that there is no such record. */
const NO_RECORD: unknown[] = ['ENOTFOUND', 'ENODATA', 'EBADNAME'];

/** What DNS holds for one name. A member is undefined if its query got no answer. */
export interface NameRecords {
  ipv4: string[] | undefined;
  ipv6: string[] | undefined;
  /** The server IDs in the TXT records of `_muster.<name>`. */
  ids: string[] | undefined;
}

interface Lookup {
  records: Promise<NameRecords>;
  /** Infinity while the lookup is under way. */
  expiresMs: number;
}

/** Looks up host names, with a cache. It asks DNS directly, so neither /etc/hosts nor a search domain applies. */
export class NameLookups {
  readonly #resolver = new Resolver({timeout: 1000, tries: 2});
  readonly #cache = new RecentMap<Lookup>(MAX_CACHED_NAMES);
  readonly #ofOneSite = new RateLimiter({perSecond: 1, burst: 64});
  readonly #ofAllSites = new RateLimiter({perSecond: 100, burst: 200});
  readonly #timeoutMs: number;

  constructor(settings: Pick<Settings['server'], 'dnsServers' | 'serverTimeoutSeconds'>) {
    if (settings.dnsServers.length > 0) this.#resolver.setServers(settings.dnsServers);
    this.#timeoutMs = settings.serverTimeoutSeconds * 1000;
  }

  isCached(name: string): boolean {
    return this.#cached(name) !== undefined;
  }

  /** Never rejects. The caller must limit how many names it asks for that are not cached. */
  lookUp(name: string): Promise<NameRecords> {
    return (this.#cached(name) ?? this.#start(name)).records;
  }

  /** Gives nothing if DNS is slow, or if posts have caused too many lookups. `NameWatch` then catches up. */
  async lookUpForPost(name: string, site: string): Promise<NameRecords | undefined> {
    const cached = this.#cached(name);
    if (cached && cached.expiresMs < Infinity) return cached.records;
    if (!cached && (this.#ofOneSite.take(site) || this.#ofAllSites.take('all')) > 0) return undefined;
    return Promise.race([this.lookUp(name), sleep(MAX_POST_WAIT_MS, undefined, {ref: false})]);
  }

  close(): void {
    this.#resolver.cancel();
  }

  #cached(name: string): Lookup | undefined {
    const lookup = this.#cache.get(name);
    return lookup && lookup.expiresMs > performance.now() ? lookup : undefined;
  }

  #start(name: string): Lookup {
    const answers = Promise.all([
      answerOf(this.#resolver.resolve4(name, {ttl: true})),
      answerOf(this.#resolver.resolve6(name, {ttl: true})),
      answerOf(this.#resolver.resolveTxt(RECORD_PREFIX + name)),
    ]);
    const lookup: Lookup = {
      expiresMs: Infinity,
      records: answers.then(([ipv4, ipv6, texts]) => {
        const ttlsMs = [...(ipv4 ?? []), ...(ipv6 ?? [])].map(({ttl}) => ttl * 1000);
        const ttlMs = ipv4 && ipv6 && texts && ttlsMs.length > 0 ? Math.min(...ttlsMs) : 0;
        const keepMs = Math.min(Math.max(ttlMs, this.#timeoutMs), MAX_CACHED_TIMEOUTS * this.#timeoutMs);
        lookup.expiresMs = performance.now() + keepMs;
        return {ipv4: ipv4 && addressesIn(ipv4), ipv6: ipv6 && addressesIn(ipv6), ids: texts && idsIn(texts)};
      }),
    };
    this.#cache.set(name, lookup);
    return lookup;
  }
}

function answerOf<Item>(query: Promise<Item[]>): Promise<Item[] | undefined> {
  return query.catch(({code}: NodeJS.ErrnoException) => (NO_RECORD.includes(code) ? [] : undefined));
}

/** They are sorted, since DNS servers rotate their answers. */
function addressesIn(records: {address: string}[]): string[] {
  const addresses = records.flatMap(({address}) => normalizeIP(address) ?? []);
  return addresses.sort().slice(0, MAX_ADDRESSES);
}

/** A record may hold several IDs. Any owner of a name can make its records large, so only so many are kept. */
function idsIn(texts: string[][]): string[] {
  const words = texts.flatMap((parts) => parts.join('').split(/[^\w-]+/));
  const ids = words.filter(isServerId);
  return ids.sort().slice(0, MAX_IDS);
}
