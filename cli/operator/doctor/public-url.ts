import {messageOf} from '../../../common/errors.ts';
import {isObject} from '../../../common/is-object.ts';
import {gameUrl} from '../../../protocol/games.ts';
import {inRanges, specialRange} from '../../../protocol/ip.ts';
import {LIST_FILE} from '../../../protocol/published.ts';
import {download} from '../../../sdk/list/download.ts';
import {USUAL_PROXY_HEADERS} from '../../../server/api/client-address.ts';
import type {Settings} from '../../../server/settings/definitions.ts';
import {checkCdn} from './cdn.ts';
import {failed, type Finding, ok, warning} from './finding.ts';
import {checkGamesOfPrimary} from './games.ts';
import {askHealth, type HealthAnswer, TIMEOUT_MS} from './health.ts';

const LIST = 'public list';
const ADDRESS = 'client address';
/** An address that is reserved for documentation, claimed in headers that no proxy should believe. */
const FORGED_ADDRESS = '192.0.2.1';
const INSTALL_SITE = 'With nginx, install the site that `muster nginx` prints, and reload it.';
const NAME_PROXIES =
  "Put your proxy's address in [SERVER] trustedProxies, and a CDN's or load balancer's in [NGINX] cdnRanges " +
  `with its header in cdnHeader. ${INSTALL_SITE}`;

export async function checkPublicUrl(settings: Settings, epoch: string | undefined): Promise<Finding[]> {
  const url = settings.server.publicUrl;
  if (url === null) {
    const remedy = 'Set [SERVER] publicUrl to the URL that players use.';
    return [warning(LIST, 'not checked, nor is the client address: there is no public URL', remedy)];
  }
  const lists = [undefined, ...settings.games].map((game) =>
    checkList(`${gameUrl(url, game?.name)}/${LIST_FILE}`, settings, epoch),
  );
  const others = [checkAddress(url, settings), checkCdn(url), checkGamesOfPrimary(settings)];
  return (await Promise.all([...lists, ...others])).flat();
}

async function checkList(
  url: string,
  {server, publisher}: Settings,
  epoch: string | undefined,
): Promise<Finding> {
  const reach =
    `Check DNS, the firewall, the certificate, and that nginx can read ${publisher.directory}. ` +
    INSTALL_SITE;
  let list: unknown;
  try {
    list = (await download(url, {timeoutMs: TIMEOUT_MS, maxBytes: 256 * 2 ** 20})).json;
  } catch (error) {
    return failed(LIST, `${url}: ${messageOf(error)}`, reach);
  }
  if (!isObject(list) || !Array.isArray(list.Servers)) return failed(LIST, `${url} is not a list`, reach);
  if (epoch !== undefined && list.Epoch !== epoch) {
    const remedy = `Check that [SERVER] publicUrl is this master's, and that the publisher runs. ${INSTALL_SITE}`;
    return failed(LIST, `${url} is not the list of this database`, remedy);
  }
  const ageSeconds = Math.max(0, Math.floor((Date.now() - Date.parse(String(list.GeneratedAt))) / 1000));
  if (ageSeconds <= Math.min(90, server.serverTimeoutSeconds + 10))
    return ok(LIST, `${url} is ${ageSeconds} s old; servers listed: ${list.Servers.length}`);
  const remedy = `Check that the publisher runs, that nginx serves ${publisher.directory}, and that a CDN obeys Cache-Control.`;
  return failed(LIST, `${url} is ${ageSeconds} s old`, remedy);
}

async function checkAddress(url: string, settings: Settings): Promise<Finding> {
  try {
    const first = await askHealth(url);
    // A request from 127.0.0.1 looks the same as one from nginx, so use 127.0.0.2, which only Linux has.
    const isAmbiguous = first.localAddress === '127.0.0.1' && process.platform === 'linux';
    const from = isAmbiguous ? {localAddress: '127.0.0.2', family: 4} : {};
    const plain = isAmbiguous ? await askHealth(url, from) : first;
    const {server, nginx} = settings;
    // Each header is forged alone, since the API refuses a request in which two of them disagree.
    for (const header of new Set(
      [...USUAL_PROXY_HEADERS, nginx.cdnHeader, server.proxyHeader ?? []].flat(),
    )) {
      // To refuse a request with a forged header is as good as to ignore the header.
      const forged = await askHealth(url, {...from, headers: {[header]: FORGED_ADDRESS}}).catch(() => plain);
      if (forged.report.clientAddress === FORGED_ADDRESS && !mayClaim(header, plain, settings)) {
        return failed(
          ADDRESS,
          `a forged header was believed (${header}), so anyone can list or delist servers at any address`,
          `Have your proxy set ${header}, or name the header that it does set in [SERVER] proxyHeader. ` +
            `Leave only your own proxies in [SERVER] trustedProxies and [NGINX] cdnRanges. ${INSTALL_SITE}`,
        );
      }
    }
    return judgeAddress(url, plain, settings);
  } catch (error) {
    const remedy = `Check that the API runs, and that the URL reaches it with no redirect. ${INSTALL_SITE}`;
    return failed(ADDRESS, `${url}/health: ${messageOf(error)}`, remedy);
  }
}

/** The settings may name this very machine as a proxy, and then it is right to believe it. */
function mayClaim(
  header: string,
  {report, localAddress, remotePort}: HealthAnswer,
  {server, nginx}: Settings,
): boolean {
  // A proxy that appends our address to X-Forwarded-For leaves the decision to trustedProxies.
  const isAppended = header === 'X-Forwarded-For' && report.clientAddress === localAddress;
  const isDirect = remotePort === server.port.port;
  const believed = [
    ...(isDirect || isAppended ? server.trustedProxies : []),
    ...(isDirect ? [] : nginx.cdnRanges),
  ];
  return inRanges(localAddress, believed) && believed.every(([, bits]) => bits > 0);
}

function judgeAddress(url: string, {report, localAddress}: HealthAnswer, {nginx}: Settings): Finding {
  const seen = report.clientAddress;
  if (seen === localAddress) return ok(ADDRESS, `the API sees ${seen}, and forged headers are ignored`);
  const message = `a request from ${localAddress} reached the API as ${seen}`;
  if (specialRange(seen) !== undefined || inRanges(seen, nginx.cdnRanges))
    return failed(ADDRESS, `${message}, which is a proxy's address`, NAME_PROXIES);
  if (specialRange(localAddress) === undefined) return failed(ADDRESS, message, NAME_PROXIES);
  return warning(
    ADDRESS,
    `${message}: right if that is this machine's public address, wrong if it is a CDN's`,
    `Open ${url}/health on another machine. If clientAddress is not that machine's: ${NAME_PROXIES}`,
  );
}
