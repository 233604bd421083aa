import {formatEndpoint, splitHostPort} from '../../protocol/address.ts';
import {isObject} from '../../protocol/fields.ts';
import {inRanges, type IPRange, normalizeIP, parseRange} from '../../protocol/ip.ts';
import {SERVER_ID_PATTERN} from '../../protocol/list.ts';
import {quote} from '../../protocol/text.ts';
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
    return bits === address.toByteArray().length * 8 ? address.toString() : `${address.toString()}/${bits}`;
  }
  const {host = '', port = 0} = splitHostPort(text) ?? {};
  const ip = normalizeIP(host);
  return ip && port > 0 ? formatEndpoint(ip, port) : undefined;
}

/** A time with no zone would differ from machine to machine. A date alone is midnight UTC. */
export function isExactTime(text: string): boolean {
  return (
    /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/i.test(text) &&
    !Number.isNaN(Date.parse(text))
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
  const members = Object.entries(isObject(item) ? item : {target: item}).filter(
    ([, value]) => value !== null,
  );
  const {target, reason, until, ...others} = Object.fromEntries(
    members.map(([name, value]) => [name.trim().toLowerCase(), value]),
  );
  const [unknown] = Object.keys(others);
  if (unknown !== undefined)
    return `has the unknown member ${quote(unknown)}; a ban has target, reason and until`;
  const normalized = typeof target === 'string' && normalizeTarget(target.trim());
  if (!normalized) return `needs a target that is ${TARGET_FORMS}`;
  if (reason !== undefined && typeof reason !== 'string') return 'has a reason that is not a string';
  if (until !== undefined && (typeof until !== 'string' || !isExactTime(until.trim()))) {
    return 'has an until that is not a time such as 2027-03-01T12:00:00Z';
  }
  return {target: normalized, reason, until: until?.trim()};
}

export class BanList {
  readonly #byTarget: Map<string, Ban[]>;
  readonly #ranges: IPRange[] = [];
  readonly #rangeBans: {ranges: [IPRange]; ban: Ban}[] = [];

  constructor(bans: Ban[]) {
    this.#byTarget = Map.groupBy(bans, ({target}) => target);
    for (const ban of bans) {
      const range = ban.target.includes('/') && parseRange(ban.target);
      if (!range) continue;
      this.#ranges.push(range);
      this.#rangeBans.push({ranges: [range], ban});
    }
  }

  get isEmpty(): boolean {
    return this.#byTarget.size === 0;
  }

  ofAddress(ip: string): Ban | undefined {
    const exact = this.#of(ip);
    if (exact || !inRanges(ip, this.#ranges)) return exact;
    return this.#rangeBans.find(({ranges, ban}) => isInForce(ban) && inRanges(ip, ranges))?.ban;
  }

  ofServer(endpoint: string, id: string): Ban | undefined {
    return this.#of(endpoint) ?? this.#of(id);
  }

  #of(target: string): Ban | undefined {
    return this.#byTarget.get(target)?.find((ban) => isInForce(ban));
  }
}
