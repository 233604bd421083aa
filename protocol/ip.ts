import {isIP} from 'node:net';
import ipaddr from 'ipaddr.js';
import {isIPv6} from './address.ts';

/** A CIDR range. */
export type IPRange = [ipaddr.IPv4 | ipaddr.IPv6, number];

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');
const DOCUMENTATION = ipaddr.parseCIDR('3fff::/20');

/** The one spelling of an address that everything else expects; IPv4-mapped forms become plain IPv4. */
export function normalizeIP(text: string): string | undefined {
  // ipaddr.js alone would read `127.1` and `010.0.0.1` as addresses.
  const family = isIP(text);
  if (family === 4) return text;
  if (family === 0 || text.includes('%')) return undefined;
  // A socket for both families reports every IPv4 peer in this form, which the library is slow to parse.
  if (text.startsWith('::ffff:') && isIP(text.slice(7)) === 4) return text.slice(7);
  return ipaddr.process(text).toString();
}

/** Reads a CIDR range, or one address as a range of its own. */
export function parseRange(text: string): IPRange | undefined {
  const [, written = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const ip = normalizeIP(written);
  if (ip === undefined) return undefined;
  const width = isIPv6(ip) ? 128 : 32;
  const mappedBits = isIPv6(written) ? 128 - width : 0;
  const bits = prefix === undefined ? width : Number(prefix) - mappedBits;
  return bits >= 0 && bits <= width ? [ipaddr.parse(ip), bits] : undefined;
}

export function inRanges(ip: string, ranges: readonly IPRange[]): boolean {
  if (ranges.length === 0) return false;
  const address = parseNormalized(ip);
  return ranges.some((range) => range[0].kind() === address.kind() && address.match(range));
}

/** The kind of special-purpose range that holds an address, such as `loopback`; nothing for a public one. */
export function specialRange(ip: string): string | undefined {
  const address = parseNormalized(ip);
  const range = address.range();
  if (range !== 'unicast') return range;
  const unassigned = isIPv6(ip) && (!address.match(GLOBAL_UNICAST) || address.match(DOCUMENTATION));
  return unassigned ? 'reserved' : undefined;
}

/** What one subscriber holds, and so the unit of every per-address limit: an IPv4 address or an IPv6 /64. */
export function networkOf(ip: string): string {
  return isIPv6(ip) ? prefixOf(ip, 64) : ip;
}

/** The most that one customer is usually given: an IPv4 address or an IPv6 /48. */
export function siteOf(ip: string): string {
  return isIPv6(ip) ? prefixOf(ip, 48) : ip;
}

/** The addresses that usually share a host, or a way to the internet: an IPv4 /24 or an IPv6 /48. */
export function neighbourhoodOf(ip: string): string {
  return isIPv6(ip) ? siteOf(ip) : `${ip.slice(0, ip.lastIndexOf('.'))}.0/24`;
}

function prefixOf(ip: string, bits: number): string {
  const groups = ipaddr.IPv6.parse(ip).parts.slice(0, bits / 16);
  return `${groups.map((group) => group.toString(16)).join(':')}::/${bits}`;
}

// The library's own IPv4 parser tries every legacy notation, which takes ten times as long.
function parseNormalized(ip: string): ipaddr.IPv4 | ipaddr.IPv6 {
  return isIPv6(ip) ? ipaddr.IPv6.parse(ip) : new ipaddr.IPv4(ip.split('.').map(Number));
}
