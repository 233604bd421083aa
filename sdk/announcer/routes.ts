import {isIPv6} from '../../protocol/address.ts';
import {normalizeIP} from '../../protocol/ip.ts';

/** A master, and the IP family to reach it over. The family matters because a master lists the sender's address. */
export interface Route {
  master: string;
  family: 4 | 6;
  localAddress?: string;
}

/** A route for each IP family that a game on `address` listens on and that the master may have, IPv4 first. */
export function routesTo(master: string, address = '::'): Route[] {
  const own = normalizeIP(address) ?? address;
  const literal = masterIP(master);
  const families: Route['family'][] = own === '::' ? [4, 6] : [familyOf(own)];
  const localAddress = own === '::' || own === '0.0.0.0' ? undefined : own;
  return families
    .filter((family) => literal === undefined || familyOf(literal) === family)
    .map((family) => ({master, family, localAddress}));
}

/** Returns the IP address in a master's URL, or undefined if the URL has a host name. */
export function masterIP(master: string): string | undefined {
  return normalizeIP(new URL(master).hostname.replace(/^\[|\]$/g, ''));
}

function familyOf(ip: string): Route['family'] {
  return isIPv6(ip) ? 6 : 4;
}
