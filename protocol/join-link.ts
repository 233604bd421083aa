// The template of the web page's Join link, such as steam://connect/{address}.
import {formatEndpoint, isIPv6} from './address.ts';
import type {ListEntry} from './list.ts';

const PLACEHOLDERS = {
  '{address}': ({IP = '', Port = 0}) => formatEndpoint(IP, Port),
  '{ip}': ({IP = ''}) => IP,
  '{port}': ({Port}) => String(Port),
  '{id}': ({ID}) => ID,
} satisfies Record<string, (server: ListEntry) => string | undefined>;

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

export function fillJoinUrl(template: string, server: ListEntry): string | undefined {
  if (!isJoinTemplate(template) || server.HideAddress) return undefined;
  return template.replace(/\{\w+\}/g, (name, at: number) => {
    const value = PLACEHOLDERS[name as keyof typeof PLACEHOLDERS](server);
    // An IPv6 address needs brackets as a URL's host or before a port, but not as, say, a parameter.
    const isHost = /(:\/\/|@)$/.test(template.slice(0, at)) || template[at + name.length] === ':';
    return isHost && name !== '{address}' && isIPv6(value) ? `[${value}]` : value;
  });
}

function schemeOf(url: string): string {
  return url.slice(0, Math.max(0, url.indexOf(':'))).toLowerCase();
}
