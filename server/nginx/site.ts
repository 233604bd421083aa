import {readFileSync} from 'node:fs';
import {posix} from 'node:path';
import {crc32} from 'node:zlib';
import {MusterError} from '../../common/errors.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {MAX_BATCH_BYTES} from '../../protocol/batch.ts';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {GAME_FOLDER_PATTERN, GAME_NAME_PATTERN} from '../../protocol/games.ts';
import type {IPRange} from '../../protocol/ip.ts';
import {SERVER_ID_PATTERN} from '../../protocol/list.ts';
import {servedFilesPattern} from '../../protocol/published.ts';
import {type Refusal, REFUSAL_STATUS} from '../../protocol/reply.ts';
import {USUAL_PROXY_HEADERS} from '../api/client-address.ts';
import {FILE_HEADERS, MEDIA_TYPES, PAGE_HEADERS, PREFLIGHT_HEADERS} from '../api/file-headers.ts';
import {REFUSALS} from '../api/refusals.ts';
import {STATUS_CACHE_SECONDS} from '../api/status-routes.ts';
import {localEndpoint} from '../listen.ts';
import {packageFile} from '../package-files.ts';
import type {Settings} from '../settings/definitions.ts';
import {postRates} from '../settings/post-rates.ts';

/** nginx's limits are this much higher than the API's, so that the API's more exact refusal usually comes first. */
const LIMIT_MARGIN = 1.25;
/** Above this, nginx's own arithmetic overflows. */
const MAX_LIMIT = 60_000_000;

/** nginx's own statuses, and the refusal that answers for them. */
const ERROR_PAGES: [statuses: string, refusal: Refusal][] = [
  ['400 411 414 494 497 501 505', REFUSALS.malformed],
  ['403 404', REFUSALS.notFound],
  ['405', REFUSALS.wrongMethod],
  ['413', REFUSALS.tooLarge],
  ['429', REFUSALS.tooOften],
  ['500 502 503 504', REFUSALS.unavailable],
];

/** The values of the template's placeholders. An array becomes several lines, indented like its placeholder. */
type Values = Record<string, string | number | string[]>;

/** `nginx/muster.conf`, filled in for these settings. */
export function renderSite(settings: Settings): string {
  const connection = connectionValues(settings);
  const values: Values = {
    ...connection,
    ...limitValues(settings.server),
    ...apiShareValues(settings.nginx),
    ...fileValues(settings),
    cacheDirectory: quoted(posix.join(settings.nginx.cacheDirectory ?? '', `${connection.name}_cache`)),
    serverId: SERVER_ID_PATTERN,
    statusCacheSeconds: STATUS_CACHE_SECONDS,
    refusals: ERROR_PAGES.flatMap(([statuses, refusal]) => errorPage(statuses, refusal, connection.name)),
  };
  const template = readFileSync(packageFile('nginx/muster.conf'), 'utf8');
  return template.replace(
    /^( *)\{\{(\w+)\}\}\n|\{\{(\w+)\}\}/gm,
    (_match, indent: string, block?: string, inline?: string) =>
      inline
        ? String(values[inline])
        : [values[block ?? '']]
            .flat()
            .map((line) => `${indent}${line}\n`)
            .join(''),
  );
}

/** Warns of a `publicUrl` with a path. That is no error, since a proxy in front of nginx may remove the path. */
export function siteWarning({server: {publicUrl}}: Settings): string | undefined {
  const path = publicUrl ? new URL(publicUrl).pathname : '/';
  if (path === '/') return undefined;
  return `[SERVER] publicUrl has the path ${path}, but the nginx site serves only at /. Remove the path, unless a proxy in front takes it off.`;
}

function connectionValues({server, nginx}: Settings): Values & {name: string} {
  const {certificate, certificateKey, cdnRanges, cdnHeader} = nginx;
  const usualPort = certificate ? 443 : 80;
  const addresses =
    nginx.listen.length > 0 ? nginx.listen : ['0.0.0.0', '::'].map((host) => ({host, port: usualPort}));
  const listened = addresses.map(({host, port}) => formatEndpoint(host, port));
  const serverName = quoted(server.publicUrl ? new URL(server.publicUrl).hostname : '_');
  const apiServers = nginx.apiServers.length > 0 ? nginx.apiServers : [server.port];
  return {
    // The names of upstreams and zones must differ from those of every other site in the same nginx.
    name: `muster_${crc32(`${serverName} ${listened.join()}`).toString(16)}`,
    serverName,
    listen: listened.map((address) => `listen ${address}${certificate ? ' ssl' : ''};`),
    apiServers: apiServers.map((address) => `server ${localEndpoint(address)} fail_timeout=2s;`),
    addressHeaders: addressHeaders(server.proxyHeader ?? USUAL_PROXY_HEADERS[0]),
    tls: certificate
      ? [
          `ssl_certificate ${quoted(certificate)};`,
          `ssl_certificate_key ${quoted(certificateKey ?? certificate)};`,
          'ssl_protocols TLSv1.2 TLSv1.3;',
          'ssl_session_cache shared:muster_tls:10m;',
        ]
      : [],
    cdn: [
      ...cdnRanges.map((range) => `set_real_ip_from ${formatRange(range)};`),
      ...(cdnRanges.length > 0 ? [`real_ip_header ${cdnHeader};`, 'real_ip_recursive on;'] : []),
    ],
  };
}

/** The API gets the client's address in one header, and never the client's own copy of another. */
function addressHeaders(chosen: string): string[] {
  const others = USUAL_PROXY_HEADERS.filter((name) => name.toLowerCase() !== chosen.toLowerCase());
  return [
    `proxy_set_header ${chosen} $remote_addr;`,
    ...others.map((name) => `proxy_set_header ${name} "";`),
  ];
}

/**
 * A request to the API holds two connections, the client's and the API's, and one worker may get all requests.
 * So they take at most two thirds of a worker's connections, and idle connections to other APIs a sixth.
 */
function apiShareValues({workerConnections}: Settings['nginx']): Values {
  return {
    maxApiRequests: Math.min(65_535, Math.floor(workerConnections / 3)),
    maxStatusRequests: Math.min(65_535, Math.floor(workerConnections / 6)),
    idleApiConnections: Math.min(256, Math.floor(workerConnections / 6)),
  };
}

function limitValues(server: Settings['server']): Values {
  const looser = (limit: number): number => Math.min(MAX_LIMIT, Math.ceil(limit * LIMIT_MARGIN));
  const toMs = (seconds: number): number => Math.round(seconds * 1000);
  const {ordinary, inspected} = postRates(server, false);
  const hosting = postRates(server, true);
  return {
    hostingRanges: server.hostingRanges.map((range) => `${formatRange(range)} 1;`),
    perMinute: looser(ordinary.perSecond * 60),
    burst: looser(ordinary.burst),
    hostingPerMinute: looser(hosting.ordinary.perSecond * 60),
    hostingBurst: looser(hosting.ordinary.burst),
    postsPerMinute: looser((ordinary.perSecond + inspected.perSecond) * 60),
    postBurst: looser(ordinary.burst + inspected.burst),
    hostingPostsPerMinute: looser((hosting.ordinary.perSecond + hosting.inspected.perSecond) * 60),
    hostingPostBurst: looser(hosting.ordinary.burst + hosting.inspected.burst),
    maxRequests: Math.min(65_535, looser(server.heartbeatBurst + server.maxServersPerIP)),
    maxBodyBytes: looser(MAX_HEARTBEAT_BYTES),
    maxBatchBytes: looser(MAX_BATCH_BYTES),
    bodyBufferBytes: 2 * MAX_HEARTBEAT_BYTES,
    headerMs: toMs(server.httpReadHeaderTimeoutSeconds),
    bodyMs: toMs(server.httpReadTimeoutSeconds),
    writeMs: toMs(server.httpWriteTimeoutSeconds),
    idleMs: toMs(server.httpIdleTimeoutSeconds),
    upstreamIdleMs: toMs(server.httpIdleTimeoutSeconds / 2),
  };
}

function fileValues({publisher}: Settings): Values {
  // An empty value removes the header that nginx would send.
  const headers = {...FILE_HEADERS, 'Last-Modified': ''};
  return {
    directory: quoted(publisher.directory),
    gameName: GAME_NAME_PATTERN,
    gameFolder: GAME_FOLDER_PATTERN,
    anyGame: `(?:${GAME_FOLDER_PATTERN})?`,
    servedFiles: servedFilesPattern(),
    mediaTypes: Object.entries(MEDIA_TYPES).map(([extension, type]) => `"${type}" ${extension};`),
    fileHeaders: addHeaders(headers),
    preflightHeaders: addHeaders({...FILE_HEADERS, ...PREFLIGHT_HEADERS}),
    pageHeaders: addHeaders({...headers, ...PAGE_HEADERS}),
  };
}

function errorPage(statuses: string, refusal: Refusal, siteName: string): string[] {
  const status = REFUSAL_STATUS[refusal.code];
  const retry: Record<string, string> = refusal.retryAfterSeconds
    ? {'Retry-After': String(refusal.retryAfterSeconds)}
    : {};
  const body = [
    'internal;',
    ...addHeaders({'Cache-Control': 'no-store', 'Access-Control-Allow-Origin': '*', ...retry}),
    ...(status === 405 ? addHeaders({Allow: `$${siteName}_allow`}) : []),
    // An overloaded nginx needs the connection back at once.
    ...(status === 503 ? ['keepalive_timeout 0;'] : []),
    `return ${status} '${JSON.stringify(refusal)}';`,
  ];
  const path = `/refusal/${refusal.code}`;
  return [
    `error_page ${statuses} =${status} ${path};`,
    `location = ${path} {`,
    ...body.map((line) => `    ${line}`),
    '}',
  ];
}

function addHeaders(headers: Record<string, string>): string[] {
  return Object.entries(headers).map(([name, value]) => `add_header ${name} "${value}" always;`);
}

function formatRange([address, bits]: IPRange): string {
  return `${address.toString()}/${bits}`;
}

function quoted(text: string): string {
  // nginx has no way to escape a dollar sign, which starts a variable.
  if (text.includes('$'))
    throw new MusterError('bad_setting', `nginx cannot take a name with $ in it: ${text}`);
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}
