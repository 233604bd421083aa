import ipaddr from 'ipaddr.js';
import {isObject} from '../../common/is-object.ts';
import {formatEndpoint, isIPv6} from '../../protocol/address.ts';
import {quote} from '../../protocol/text.ts';
import {senderOf} from '../model/endpoint.ts';
import {type Posted, type Server, shownFields} from '../model/server.ts';
import {badFile, readJsonArrayFile} from '../text-file.ts';
import {normalizeTarget, patternOf, TARGET_FORMS} from './ban-targets.ts';
import {Globs} from './globs.ts';
import {NamePatterns, type ServerTexts} from './name-patterns.ts';

export const BANS_FILE = 'bans.json';

/** An item of `bans.json`, or a moderator's ban. */
export interface Ban {
  target: string;
  reason?: string;
  /** ISO 8601 with a time zone. */
  until?: string;
}

/** A time with no zone would differ from machine to machine. A date alone is midnight UTC. */
export function isExactTime(text: string): boolean {
  return (
    /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d))?$/i.test(text) &&
    !Number.isNaN(Date.parse(text)) &&
    // Date.parse reads 31 February as a day in March.
    new Date(text.slice(0, 10)).toISOString().startsWith(text.slice(0, 10))
  );
}

export function isInForce({until}: Ban, nowMs = Date.now()): boolean {
  return until === undefined || Date.parse(until) > nowMs;
}

/** No file means no bans. */
export function readBans(path: string): Ban[] {
  return (readJsonArrayFile(path) ?? []).map((item, index) => {
    const ban = readBan(item);
    if (typeof ban === 'string') throw badFile(path, `item ${index + 1} ${ban}`);
    return ban;
  });
}

/** Gives the ban, or what is wrong with it. */
export function readBan(item: unknown): Ban | string {
  const members = Object.entries(isObject(item) ? item : {target: item})
    .map(
      ([name, value]) =>
        [name.trim().toLowerCase(), typeof value === 'string' ? value.trim() : value] as const,
    )
    .filter(([, value]) => value !== null && value !== '');
  if (new Map(members).size < members.length) return 'has a member twice';
  const {target, reason, until, ...others} = Object.fromEntries(members);
  const [unknown] = Object.keys(others);
  if (unknown !== undefined)
    return `has the unknown member ${quote(unknown)}; a ban has target, reason and until`;
  const normalized = typeof target === 'string' && normalizeTarget(target);
  if (!normalized) return `needs a target that is ${TARGET_FORMS}`;
  if (reason !== undefined && typeof reason !== 'string') return 'has a reason that is not a string';
  if (until !== undefined && (typeof until !== 'string' || !isExactTime(until))) {
    return 'has an until that is not a time such as 2027-03-01T12:00:00Z';
  }
  return {target: normalized, reason, until};
}

/** A look-up takes one step for each prefix length in use, however many bans there are. */
export class BanList {
  readonly all: readonly Ban[];
  /** By target; a range by its `prefixKey`. */
  readonly #bans: Map<string, Ban[]>;
  readonly #prefixLengths = {IPv4: new Set<number>(), IPv6: new Set<number>()};
  readonly #names: NamePatterns<Ban>;
  readonly #hosts = new Globs<Ban>();

  constructor(bans: readonly Ban[]) {
    this.all = bans;
    const {
      name = [],
      host = [],
      plain = [],
    } = Object.groupBy(bans, ({target}) => patternOf(target)?.kind ?? 'plain');
    const patternIn = ({target}: Ban): string => patternOf(target)?.pattern ?? '';
    this.#names = new NamePatterns(name.map((ban) => [patternIn(ban), ban]));
    for (const ban of host) this.#hosts.add(patternIn(ban), ban);
    this.#bans = Map.groupBy(plain, ({target}) => {
      const [ip = '', bits] = target.split('/');
      if (bits === undefined) return target;
      this.#prefixLengthsOf(ip).add(Number(bits));
      return prefixKey(ip)(Number(bits));
    });
  }

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  get hasNamePatterns(): boolean {
    return !this.#names.isEmpty;
  }

  ofAddress(ip: string): Ban | undefined {
    let ban = this.#of(ip);
    const prefixLengths = this.#prefixLengthsOf(ip);
    if (ban || prefixLengths.size === 0) return ban;
    const keyOf = prefixKey(ip);
    for (const bits of prefixLengths) ban ??= this.#of(keyOf(bits));
    return ban;
  }

  ofTexts(texts: ServerTexts): Ban | undefined {
    return this.#names.matching(texts).find((ban) => isInForce(ban));
  }

  ofHost(hostname: string): Ban | undefined {
    return this.#hosts.matching(hostname).find((ban) => isInForce(ban));
  }

  ofServer(endpoint: string, id: string): Ban | undefined {
    return this.#of(endpoint) ?? this.#of(id);
  }

  #prefixLengthsOf(ip: string): Set<number> {
    return this.#prefixLengths[isIPv6(ip) ? 'IPv6' : 'IPv4'];
  }

  #of(key: string): Ban | undefined {
    return this.#bans.get(key)?.find((ban) => isInForce(ban));
  }
}

/** Gives the function that names the range of so many bits around an address. */
function prefixKey(ip: string): (bits: number) => string {
  const [parts, partBits] = isIPv6(ip) ? [ipaddr.IPv6.parse(ip).parts, 16] : [ip.split('.').map(Number), 8];
  const value = parts.reduce((sum, part) => (sum << BigInt(partBits)) | BigInt(part), 0n);
  const width = parts.length * partBits;
  return (bits) => `${width}/${bits}/${value >> BigInt(width - bits)}`;
}

/** A ban on a port covers all its rooms. A ban on a host name holds whether or not the name has been verified. */
export function banOfServer(bans: BanList, server: Posted & Partial<Server>): Ban | undefined {
  const {endpoint, id, listing, nameClaim} = server;
  const shown = shownFields(server);
  let ban = bans.ofServer(endpoint, id);
  for (const ip of new Set([senderOf(endpoint), listing.IP]))
    if (ip) ban ??= bans.ofServer(formatEndpoint(ip, shown.Port ?? 0), id) ?? bans.ofAddress(ip);
  const hostname = nameClaim?.hostname ?? listing.Hostname;
  if (hostname) ban ??= bans.ofHost(hostname);
  return ban ?? bans.ofTexts(shown);
}
