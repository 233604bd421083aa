// The web page's Join link: a server's own JoinUrl, or the operator's template, such as steam://connect/{address}.
import {isIPv6} from './address.ts';
import {describeAddress, type ListEntry} from './list.ts';
import type {Site} from './published.ts';

/** Each gives `undefined` for a server that hides the value. */
const PLACEHOLDERS: Record<string, (server: ListEntry) => string | undefined> = {
  '{address}': (server) => server.IP && describeAddress(server),
  '{host}': ({Hostname, IP}) => Hostname ?? IP,
  '{ip}': ({IP}) => IP,
  '{port}': ({Port}) => Port?.toString(),
  '{room}': ({Room = ''}) => encodeURIComponent(Room.toWellFormed()),
  '{id}': ({ID}) => ID,
};

export const JOIN_PLACEHOLDERS = Object.keys(PLACEHOLDERS);

/** A link of one of these schemes would run in the page, or open the visitor's own files. */
const UNSAFE_SCHEMES = ['javascript', 'vbscript', 'data', 'blob', 'file'];

export function isJoinScheme(scheme: string): boolean {
  return /^[a-z][a-z0-9+.-]*$/i.test(scheme) && !UNSAFE_SCHEMES.includes(scheme.toLowerCase());
}

export function isJoinTemplate(template: string): boolean {
  const literal = JOIN_PLACEHOLDERS.reduce((rest, name) => rest.replaceAll(name, '_'), template);
  return isJoinScheme(schemeOf(template)) && /^[^:]+:[^\s{}\p{C}]+$/u.test(literal);
}

/** Anyone can post a `JoinUrl`, and a link can start a program, so the operator says which schemes are linked. */
export function joinLink(server: ListEntry, site: Pick<Site, 'JoinUrl' | 'JoinSchemes'>): string | undefined {
  const scheme = schemeOf(server.JoinUrl ?? '');
  if (isJoinScheme(scheme) && site.JoinSchemes.includes(scheme)) return server.JoinUrl;
  return isJoinTemplate(site.JoinUrl) ? fillTemplate(site.JoinUrl, server) : undefined;
}

function fillTemplate(template: string, server: ListEntry): string | undefined {
  const link = template.replace(/\{\w+\}/g, (name, at: number) => {
    const value = PLACEHOLDERS[name]?.(server) ?? name;
    // An IPv6 address needs brackets as a URL's host or before a port, but not as, say, a parameter.
    const isHost = /(:\/\/|@)$/.test(template.slice(0, at)) || template[at + name.length] === ':';
    return isHost && name !== '{address}' && isIPv6(value) ? `[${value}]` : value;
  });
  return link.includes('{') ? undefined : link;
}

function schemeOf(url: string): string {
  return url.slice(0, Math.max(0, url.indexOf(':'))).toLowerCase();
}
