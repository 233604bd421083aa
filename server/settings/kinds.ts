import {isIP} from 'node:net';
import {formatEndpoint, splitHostPort} from '../../protocol/address.ts';
import {type IPRange, normalizeIP, parseRange} from '../../protocol/ip.ts';
import {isJoinScheme, isJoinTemplate, JOIN_PLACEHOLDERS} from '../../protocol/join-link.ts';
import {normalizeMasterUrl} from '../../protocol/master-url.ts';
import {harmless} from '../../protocol/text.ts';

/** A kind of value that a setting can have. */
export interface Kind<Value> {
  /** Describes valid values, to follow "must be" in an error message. */
  expected: string;
  /** Returns `undefined` for text that is not of this kind. */
  read(text: string): Value | undefined;
  /** The text may hold a password, so no message repeats it. */
  isSecret?: boolean;
}

export interface HostPort {
  host: string;
  port: number;
}

export function decimal(minimum: number, maximum: number): Kind<number> {
  return numberKind(`a number from ${minimum} to ${maximum}`, /^\d+(\.\d+)?$/, minimum, maximum);
}

export function whole(minimum: number, maximum: number): Kind<number> {
  return numberKind(`a whole number from ${minimum} to ${maximum}`, /^\d+$/, minimum, maximum);
}

function numberKind(expected: string, pattern: RegExp, minimum: number, maximum: number): Kind<number> {
  const fits = (text: string): boolean =>
    pattern.test(text) && Number(text) >= minimum && Number(text) <= maximum;
  return {expected, read: (text) => (fits(text) ? Number(text) : undefined)};
}

export const flag: Kind<boolean> = {
  expected: 'true or false',
  read: (text) =>
    /^(true|yes|on|1)$/i.test(text) ? true : /^(false|no|off|0)$/i.test(text) ? false : undefined,
};

export function matching(expected: string, pattern: RegExp): Kind<string> {
  return {expected, read: (text) => (pattern.test(text) && harmless(text) === text ? text : undefined)};
}

export const text = matching('some text without control characters', /./);

export const path = matching(
  'a path with no control characters and no ~ at its start, which only a shell expands',
  /^[^~]/,
);

export const secret: Kind<string> = {...text, isSecret: true};

/** With no address given, the host is `defaultHost`. */
export function hostPort(defaultHost: string): Kind<HostPort> {
  return {
    expected: 'a port, or an address and a port such as 0.0.0.0:5001 or [::]:5001',
    read(text) {
      const parts = splitHostPort(text);
      if (!parts || !(isIP(parts.host) || /^[a-z0-9.-]*$/i.test(parts.host))) return undefined;
      return {host: parts.host || defaultHost, port: parts.port};
    },
  };
}

/** Gives the form that Node's resolver takes. */
export const dnsServer: Kind<string> = {
  expected: 'an IP address with or without a port, such as 10.0.0.2 or [::1]:5353',
  read(text) {
    const {host = '', port = 0} = isIP(text) ? {host: text, port: 53} : (splitHostPort(text) ?? {});
    const ip = normalizeIP(host);
    return ip && port > 0 ? formatEndpoint(ip, port) : undefined;
  },
};

export const range: Kind<IPRange> = {expected: 'a CIDR range such as 10.0.0.0/8', read: parseRange};

export const cdnRange: Kind<IPRange> = {
  expected: `${range.expected} and never /0, which would let anyone list or delist servers at any address`,
  read: (text) => (parseRange(text)?.[1] === 0 ? undefined : parseRange(text)),
};

export const masterUrl: Kind<string> = {
  expected: 'a URL such as https://master.example.com, with no password or query',
  read: normalizeMasterUrl,
  isSecret: true,
};

export const joinScheme: Kind<string> = {
  expected: 'a scheme such as steam or https, without its colon, and not one that runs in the page',
  read: (text) => (isJoinScheme(text) ? text.toLowerCase() : undefined),
};

export const joinUrl: Kind<string> = {
  expected: `a link such as steam://connect/{address}, with no placeholder but ${JOIN_PLACEHOLDERS.join(' ')}`,
  read: (text) => (isJoinTemplate(text) ? text : undefined),
};

export const databaseUrl: Kind<URL> = {
  expected: 'mysql://user:password@host:3306/name, with any of # / ? @ % in the password percent-encoded',
  isSecret: true,
  read(text) {
    if (!URL.canParse(text) || !canDecode(text)) return undefined;
    const url = new URL(text);
    const isWhole =
      url.hostname !== '' && /^\/[^/@]+$/.test(url.pathname) && url.hash === '' && !url.search.includes('@');
    return /^(mysql|mariadb):$/.test(url.protocol) && isWhole ? url : undefined;
  },
};

function canDecode(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** Empty means `null`. */
export function optional<Value>(kind: Kind<Value>): Kind<Value | null> {
  return {...kind, read: (text) => (text === '' ? null : kind.read(text))};
}

/** Spaces separate items too, unless `separator` says otherwise. */
export function listOf<Value>(kind: Kind<Value>, separator = /[,\s]+/): Kind<Value[]> {
  return {
    expected: `a comma-separated list, each item ${kind.expected}`,
    read(text) {
      const values = text
        .trim()
        .split(separator)
        .flatMap((item) => (item === '' ? [] : [kind.read(item)]));
      return values.every((value) => value !== undefined) ? values : undefined;
    },
  };
}
