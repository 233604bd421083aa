import {MusterError} from '../../common/errors.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import type {RateLimit} from '../../common/rate-limiter.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import {asCount} from '../../protocol/server-info.ts';
import {HOSTED_PROTOCOLS, type HostedProtocol} from '../../protocol/query-protocols.ts';
import type {StatisticsOptions} from './statistics.ts';

const PLAYER_DETAILS = ['full', 'names', 'count', 'none'] as const;
export type PlayerDetail = (typeof PLAYER_DETAILS)[number];

export interface WebSocketOptions {
  /** A TCP port; 0 takes a free one. Default: the number of DQP's UDP port. */
  port?: number;
  /** Default: 32. */
  maxConnections?: number;
  /** Default: 8. Behind a proxy, all connections come from one address. */
  maxConnectionsPerAddress?: number;
  /** Default: 30,000. */
  idleTimeoutMs?: number;
}

export interface QueryHostOptions {
  /** The UDP port; 0 takes a free one. Default: the first free one from 7980. */
  port?: number;
  /** In place of `port`: the port of the game's own socket, whose datagrams it passes to `handle`. */
  sharedPort?: number;
  /** The IP address to listen on. Default: all, over IPv4 and IPv6. */
  address?: string;
  /** `false` switches a protocol off, and `{port}` gives it a port of its own. All are on by default. */
  protocols?: Partial<Record<HostedProtocol, boolean | {port: number}>>;
  /** Also answer DQP over WebSocket, for browsers. Default: false. */
  webSocket?: boolean | WebSocketOptions;
  /** Let players on this machine's own networks find the server. Default: true. */
  lan?: boolean;
  /** Default: `full`. */
  playerDetail?: PlayerDetail;
  /** Default: 255. */
  maxPlayersListed?: number;
  /** Keys of `gameState`, such as a countdown, whose changes do not move DQP's revision. */
  volatileKeys?: readonly string[];
  statistics?: StatisticsOptions;
  /** Sign DQP replies with this. It is shared with those who verify, so never reuse the heartbeat's `Secret`. */
  secret?: string;
  /** For each client address. Default: 10 a second, with a burst of 50. */
  rateLimit?: RateLimit;
  /** Hears of what the host survived, such as a provider that threw. Default: a process warning. */
  onError?: (error: MusterError) => void;
}

const OPTION_NAMES: NamesOf<QueryHostOptions> = {
  port: true,
  sharedPort: true,
  address: true,
  protocols: true,
  webSocket: true,
  lan: true,
  playerDetail: true,
  maxPlayersListed: true,
  volatileKeys: true,
  statistics: true,
  secret: true,
  rateLimit: true,
  onError: true,
};
const PROTOCOL_NAMES = Object.fromEntries(HOSTED_PROTOCOLS.map((name) => [name, true] as const));
const WEB_SOCKET_NAMES: NamesOf<WebSocketOptions> = {
  port: true,
  maxConnections: true,
  maxConnectionsPerAddress: true,
  idleTimeoutMs: true,
};
const STATISTICS_NAMES: NamesOf<StatisticsOptions> = {
  tracker: true,
  totals: true,
  perPlayer: true,
  keyFormat: true,
  resolveKey: true,
};
const RATE_LIMIT_NAMES: NamesOf<RateLimit> = {perSecond: true, burst: true, maxKeys: true};

export function checkOptions(options: QueryHostOptions): void {
  checkAllNames(options);
  const {port, sharedPort, address, protocols = {}, webSocket, rateLimit, maxPlayersListed} = options;
  const ownPorts = [...Object.values(protocols), webSocket].map((choice) =>
    typeof choice === 'object' ? choice.port : undefined,
  );
  if ([port, sharedPort, ...ownPorts].some((value) => value !== undefined && asCount(value) === undefined))
    throw invalidOption('a port must be a whole number from 0 to 65535');
  if (sharedPort !== undefined && (port !== undefined || sharedPort === 0))
    throw invalidOption("sharedPort must be the real port of the game's socket, given in place of port");
  if (address !== undefined && !normalizeIP(address)) throw invalidOption('address must be an IP address');
  if (rateLimit && !(rateLimit.perSecond > 0 && rateLimit.burst >= 1))
    throw invalidOption('rateLimit needs a perSecond above 0 and a burst of at least 1');
  if (maxPlayersListed !== undefined && asCount(maxPlayersListed) === undefined)
    throw invalidOption('maxPlayersListed must be a whole number from 0 to 65535');
  const {maxConnections, maxConnectionsPerAddress, idleTimeoutMs} =
    typeof webSocket === 'object' ? webSocket : {};
  if (
    [maxConnections, maxConnectionsPerAddress, idleTimeoutMs].some((cap = 1) => !(cap >= 1 && cap < 2 ** 31))
  )
    throw invalidOption("each of webSocket's limits must be at least 1, and below 2 ** 31");
  if (options.secret === '') throw invalidOption('secret must not be empty');
  checkPlayerDetail(options.playerDetail ?? 'full');
}

function checkAllNames(options: QueryHostOptions): void {
  checkNames("A QueryHost's options", options, OPTION_NAMES);
  const {protocols = {}, webSocket = false, statistics = {}, rateLimit = {}} = options;
  checkNames('The option protocols', protocols, PROTOCOL_NAMES);
  checkNames('The option statistics', statistics, STATISTICS_NAMES);
  checkNames('The option rateLimit', rateLimit, RATE_LIMIT_NAMES);
  if (typeof webSocket !== 'boolean') checkNames('The option webSocket', webSocket, WEB_SOCKET_NAMES);
  for (const [name, choice = true] of Object.entries(protocols)) {
    if (typeof choice !== 'boolean') checkNames(`The option protocols.${name}`, choice, {port: true});
  }
}

export function checkProtocol(name: string): void {
  if (!HOSTED_PROTOCOLS.some((protocol) => protocol === name))
    throw invalidOption(`the protocols are ${HOSTED_PROTOCOLS.join(', ')}`);
}

export function checkPlayerDetail(detail: PlayerDetail): void {
  if (!PLAYER_DETAILS.includes(detail))
    throw invalidOption(`playerDetail must be one of ${PLAYER_DETAILS.join(', ')}`);
}

function invalidOption(problem: string): MusterError {
  return new MusterError('invalid_option', `Cannot host queries: ${problem}.`);
}
