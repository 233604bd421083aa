import {domainToASCII} from 'node:url';
import ipaddr from 'ipaddr.js';
import {formatEndpoint, splitHostPort} from '../../protocol/address.ts';
import {normalizeIP, parseRange} from '../../protocol/ip.ts';
import {isServerId} from '../../protocol/list.ts';
import {characterProblem} from '../../protocol/text.ts';
import {isSelective} from './name-patterns.ts';

export const TARGET_FORMS =
  'an address, a CIDR range, an address with a port, a server ID, or a pattern such as name:*word* or host:*.example.com';
const MAX_PATTERN_LENGTH = 256;

/** The one spelling of a ban's target, or nothing if the text is none of `TARGET_FORMS`. */
export function normalizeTarget(text: string): string | undefined {
  if (isServerId(text)) return text;
  const {kind, pattern} = patternOf(text) ?? {};
  if (pattern !== undefined) {
    if (pattern.length > MAX_PATTERN_LENGTH || characterProblem(pattern)) return undefined;
    return kind === 'name' ? nameTarget(pattern) : hostTarget(pattern);
  }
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

/** Splits a target such as `name:*word*`. Gives nothing for the other forms. */
export function patternOf(target: string): {kind: string; pattern: string} | undefined {
  const [, kind, pattern = ''] = /^(name|host):(.*)$/is.exec(target) ?? [];
  return kind ? {kind: kind.toLowerCase(), pattern: pattern.trim()} : undefined;
}

/** Whether a normalised target is a whole address family. */
export function bansEveryone(target: string): boolean {
  return !patternOf(target) && target.endsWith('/0');
}

function nameTarget(pattern: string): string | undefined {
  return isSelective(pattern) ? `name:${pattern.toLowerCase().replace(/\s+/g, ' ')}` : undefined;
}

/** Host names are listed in ASCII, so a label in another script is converted. */
function hostTarget(pattern: string): string | undefined {
  const labels = pattern.toLowerCase().replace(/\.$/, '').split('.');
  const ascii = labels.map((label) => (/\P{ASCII}/u.test(label) ? domainToASCII(label) : label));
  const glob = ascii.join('.');
  return ascii.every((label) => /^[\w*?-]+$/.test(label)) && /\w/.test(glob) ? `host:${glob}` : undefined;
}
