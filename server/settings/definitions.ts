import {gameValue, origin, queryProtocol, wireName} from './game-kinds.ts';
import * as kinds from './kinds.ts';
import {decimal, hostPort, type Kind, listOf, optional, whole} from './kinds.ts';

export interface Definition<Value = unknown> {
  kind: Kind<Value>;
  default: string;
  help: string;
}

function setting<Value>(kind: Kind<Value>, byDefault: string, help: string): Definition<Value> {
  return {kind, default: byDefault, help};
}

const seconds = decimal(0.1, 86_400);
const cap = whole(1, 10_000_000);
const ranges = listOf(kinds.range);
const headerName = kinds.matching('the name of a header', /^[a-z][a-z0-9-]*$/i);
const COMMA = /\s*,\s*/;
const metricsAddress = optional(hostPort('127.0.0.1'));

/** Every setting, by section. */
// prettier-ignore
export const DEFINITIONS = {
  server: {
    port: setting(hostPort('127.0.0.1'), '127.0.0.1:5001',
      'Where the API listens. A port alone means loopback; any other address must be spelled out.'),
    serverTimeoutSeconds: setting(decimal(1, 86_400), '60',
      'How long a server stays after a timed heartbeat.'),
    whitelistReloadMinutes: setting(decimal(0.01, 1440), '5',
      'How often whitelist.json and bans.json are read again, in case a change went unnoticed.'),
    allowPrivateIPs: setting(kinds.flag, 'false',
      'Whether to list servers at private, loopback and other special-purpose addresses.'),
    heartbeatRatePerSecond: setting(decimal(0.01, 1_000_000), '5',
      'Posts a second from one IPv4 address or IPv6 /64.'),
    heartbeatBurst: setting(whole(1, 1_000_000), '20',
      'Posts that one address may send at once.'),
    sqpCheckIntervalSeconds: setting(seconds, '20',
      'How often the checker asks each server.'),
    sqpTimeoutMilliseconds: setting(whole(1, 600_000), '3000',
      'How long the checker waits for an answer.'),
    sqpFailureThreshold: setting(whole(1, 1000), '3',
      'Failed checks in a row that make a server offline.'),
    httpReadHeaderTimeoutSeconds: setting(seconds, '5',
      "The time for a request's headers to arrive."),
    httpReadTimeoutSeconds: setting(seconds, '10',
      'The time for a whole request to arrive.'),
    httpWriteTimeoutSeconds: setting(seconds, '15',
      'How long a client may leave a reply unread.'),
    httpIdleTimeoutSeconds: setting(seconds, '60',
      'How long an idle connection stays open.'),
    maxServers: setting(cap, '10000',
      "Servers in all. Only official and tracked servers, and those within their game's own share, can go past it."),
    maxServersPerIP: setting(cap, '64',
      'Servers at one IPv4 address or IPv6 /64.'),
    maxServersPerIPv6Site: setting(cap, '256',
      'Servers in one IPv6 /48; never below maxServersPerIP.'),
    otherGames: setting(kinds.flag, 'true',
      'Whether to list a server whose Game no [GAME name] section names.'),
    hostingRanges: setting(ranges, '',
      "Hosting providers' ranges, where maxServersPerHostingIP replaces both per-address caps."),
    maxServersPerHostingIP: setting(cap, '1024',
      'Servers at one address in hostingRanges. Its rate limit grows in proportion.'),
    maxListKiBPerIP: setting(whole(128, 1_000_000), '256',
      "One address's share of list.json, for each 64 servers that it may list. It may change as much every 256 seconds."),
    maxListMiB: setting(whole(20, 100_000), '28',
      'The size of list.json, for each 10,000 of maxServers. Bulky fields that do not fit move to the details.'),
    trustedProxies: setting(ranges, '127.0.0.0/8,::1/128',
      "Proxies that may name the client's address in a header, as comma-separated CIDR ranges."),
    proxyHeader: setting(optional(headerName), '',
      'The one header to believe from trustedProxies. Empty means X-Forwarded-For or X-Real-IP, which must agree if both are there.'),
    publicUrl: setting(optional(kinds.masterUrl), '',
      'The URL at which players and game servers reach this master.'),
    dnsServers: setting(listOf(kinds.dnsServer), '',
      "The DNS servers that host names are looked up at, such as 10.0.0.2:53. Empty means the system's."),
    geoipFile: setting(optional(kinds.path), '',
      'An mmdb file that gives each entry a Country.'),
  },
  database: {
    url: setting(optional(kinds.databaseUrl), '',
      'mysql://user:password@host:3306/name, or empty for the embedded store in ./data.'),
  },
  publisher: {
    directory: setting(kinds.path, 'data/www',
      'Where the list is written.'),
  },
  masters: {
    primary: setting(optional(kinds.masterUrl), '',
      "On a second-tier master: the primary's URL."),
    key: setting(optional(kinds.secret), '',
      'The key that a primary and its second-tier masters share.'),
  },
  web: {
    title: setting(kinds.text, 'Server browser',
      "The web page's title."),
    joinUrl: setting(optional(kinds.joinUrl), '',
      'The Join link, such as steam://connect/{address}. It may also hold {host}, {ip}, {port}, {room} and {id}.'),
    joinSchemes: setting(listOf(kinds.joinScheme), '',
      "The schemes with which a server's own JoinUrl becomes its Join link, such as steam,https. Others are shown as text."),
  },
  nginx: {
    listen: setting(listOf(hostPort('0.0.0.0')), '',
      'Where nginx listens. Empty means port 80, or 443 with a certificate, over IPv4 and IPv6.'),
    certificate: setting(optional(kinds.path), '',
      'A PEM certificate chain, which turns TLS on.'),
    certificateKey: setting(optional(kinds.path), '',
      "The certificate's PEM key, unless it is in the same file."),
    apiServers: setting(listOf(hostPort('127.0.0.1')), '',
      'The APIs that nginx spreads heartbeats over. Empty means the one at [SERVER] port.'),
    cdnRanges: setting(listOf(kinds.cdnRange), '',
      'The ranges of a CDN or load balancer in front of nginx, whose cdnHeader is believed.'),
    cdnHeader: setting(headerName, 'X-Forwarded-For',
      "The header in which the CDN passes on the client's address."),
    cacheDirectory: setting(optional(kinds.path), '',
      "The folder in which nginx makes its cache of statuses and badges. Empty means nginx's own prefix."),
    workerConnections: setting(whole(32, 10_000_000), '768',
      'The worker_connections of nginx.conf. Requests to the API get a share of them, and the rest stay free for readers.'),
  },
  quake3: {
    listen: setting(optional(hostPort('0.0.0.0')), '',
      'Where the API takes the Quake 3 master protocol over UDP, such as 0.0.0.0:27950. Empty means nowhere.'),
    networkBytesPerSecond: setting(whole(1, 10 ** 12), '4000',
      "Bytes of server lists that one IPv4 /24 or IPv6 /56 is sent. It may use 16 seconds' worth at once."),
    totalBytesPerSecond: setting(whole(1, 10 ** 12), '500000',
      'Bytes of server lists that one API sends in all.'),
  },
  metrics: {
    api: setting(metricsAddress, '', "Where the API serves Prometheus metrics. Empty means nowhere."),
    publisher: setting(metricsAddress, '', 'The same for the publisher.'),
    checker: setting(metricsAddress, '', 'The same for the checker.'),
  },
} satisfies Record<string, Record<string, Definition>>;

/** The keys of each `[GAME name]` section. */
// prettier-ignore
export const GAME_DEFINITIONS = {
  names: setting(listOf(gameValue, COMMA), '',
    "The values of a heartbeat's Game that belong to this game, in any case. Empty means the section's name."),
  title: setting(optional(kinds.text), '',
    "The title of the game's page. Empty means the first of names."),
  joinUrl: setting(optional(kinds.joinUrl), '',
    "The game's Join link. Empty means [WEB] joinUrl."),
  joinSchemes: setting(listOf(kinds.joinScheme), '',
    "The schemes with which a server's own JoinUrl becomes its Join link. Empty means [WEB] joinSchemes."),
  keyRequired: setting(kinds.flag, 'false',
    'Whether only servers that post a whitelisted APIKey are listed.'),
  protocols: setting(listOf(queryProtocol), '',
    'The values of QueryProtocol that its servers may have. Empty means all.'),
  maxServers: setting(optional(cap), '',
    'Servers of this game, however full the list is. Only official and tracked servers can go past it. Empty means no cap of its own.'),
  origins: setting(listOf(origin), '',
    'The web pages that may post its heartbeats, such as https://play.example.com.'),
  quake3: setting(listOf(wireName, COMMA), '',
    'Its names in the Quake 3 master protocol, each with its protocol numbers, such as Quake3Arena 68 71.'),
} satisfies Record<string, Definition>;

type Definitions = typeof DEFINITIONS;
type Values<Keys> = {[Key in keyof Keys]: Keys[Key] extends Definition<infer Value> ? Value : never};

export type GameSection = Values<typeof GAME_DEFINITIONS>;

/** A `[GAME name]` section, with its defaults filled in. */
export interface Game extends GameSection {
  /** The name of the section, in lower case. */
  name: string;
  /** The first is the `Game` of a server that states none. */
  names: [string, ...string[]];
  title: string;
}

/** The settings in force. Paths are absolute. */
export type Settings = {[Section in keyof Definitions]: Values<Definitions[Section]>} & {
  games: Game[];
  /** The folder of the settings file, beside which the other files are. */
  home: string;
};

/** How many times the usual rate limit a hosting provider's address gets. */
export function hostingFactor({maxServersPerHostingIP, maxServersPerIP}: Settings['server']): number {
  return Math.max(1, maxServersPerHostingIP / maxServersPerIP);
}
