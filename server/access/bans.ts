import ipaddr from 'ipaddr.js';
import {isObject} from '../../common/is-object.ts';
import {formatEndpoint, isIPv6, splitHostPort} from '../../protocol/address.ts';
import {normalizeIP, parseRange} from '../../protocol/ip.ts';
import {SERVER_ID_PATTERN} from '../../protocol/list.ts';
import {quote} from '../../protocol/text.ts';
import {senderOf} from '../model/endpoint.ts';
import type {Posted, Server} from '../model/server.ts';
import {badFile, readJsonArrayFile} from '../text-file.ts';

export const BANS_FILE = 'bans.json';
export const TARGET_FORMS = 'an address, a CIDR range, an address with a port, or a server ID';

/** An item of `bans.json`. */
export interface Ban {
  target: string;
  reason?: string;
  /** ISO 8601 with a time zone. */
  until?: string;
}

const serverIdPattern = new RegExp(`^${SERVER_ID_PATTERN}$`);

/** The one spelling of a ban's target, or nothing if the text is none of `TARGET_FORMS`. */
export function normalizeTarget(text: string): string | undefined {
  if (serverIdPattern.test(text)) return text;
  const range = parseRange(text);
  if (range) {
    const [address, bits] = range;
    if (bits === address.toByteArray().length * 8) return address.toString();
    const family = address.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
    return `${family.networkAddressFromCIDR(`${address.toString()}/${bits}`).toString()}/${bits}`;
  }
  const {host = '', port = 0} = splitHostPort(text) ?? {};
  const ip = normalizeIP(host);
  return ip && port > 0 ? formatEndpoint(ip, port) : undefined;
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
function readBan(item: unknown): Ban | string {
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
  /** By target; a range by its `prefixKey`. */
  readonly #bans: Map<string, Ban[]>;
  readonly #prefixLengths = new Set<number>();

  constructor(bans: Ban[]) {
    this.#bans = Map.groupBy(bans, ({target}) => {
      const [ip = '', bits] = target.split('/');
      if (bits === undefined) return target;
      this.#prefixLengths.add(Number(bits));
      return prefixKey(ip)(Number(bits));
    });
  }

  get isEmpty(): boolean {
    return this.#bans.size === 0;
  }

  ofAddress(ip: string): Ban | undefined {
    let ban = this.#of(ip);
    if (ban || this.#prefixLengths.size === 0) return ban;
    const keyOf = prefixKey(ip);
    for (const bits of this.#prefixLengths) ban ??= this.#of(keyOf(bits));
    return ban;
  }

  ofServer(endpoint: string, id: string): Ban | undefined {
    return this.#of(endpoint) ?? this.#of(id);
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

/** A ban on a port covers all its rooms. */
export function banOfServer(
  bans: BanList,
  {endpoint, id, listing, check}: Posted & Partial<Server>,
): Ban | undefined {
  const port = check?.liveFields?.Port ?? listing.Port ?? 0;
  let ban = bans.ofServer(endpoint, id);
  for (const ip of new Set([senderOf(endpoint), listing.IP]))
    if (ip) ban ??= bans.ofServer(formatEndpoint(ip, port), id) ?? bans.ofAddress(ip);
  return ban;
}
