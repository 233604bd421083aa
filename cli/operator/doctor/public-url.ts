import {messageOf} from '../../../common/errors.ts';
import {isObject} from '../../../common/is-object.ts';
import {inRanges, specialRange} from '../../../protocol/ip.ts';
import {LIST_FILE} from '../../../protocol/published.ts';
import {download} from '../../../sdk/list/download.ts';
import type {Settings} from '../../../server/settings/definitions.ts';
import {failed, type Finding, ok, warning} from './finding.ts';
import {askHealth, type HealthAnswer, TIMEOUT_MS} from './health.ts';

const LIST = 'public list';
const ADDRESS = 'client address';
/** Documentation addresses, claimed in headers that no proxy should believe. */
const FORGED_REAL_IP = '192.0.2.1';
const FORGED_FORWARDED = '192.0.2.2';
const INSTALL_SITE = 'Install the site that `muster nginx` prints, and reload nginx.';
const NAME_PROXIES =
  "Put nginx's address in [SERVER] trustedProxies, and a CDN's or load balancer's in [NGINX] cdnRanges " +
  `with its header in cdnHeader. ${INSTALL_SITE}`;

export async function checkPublicUrl(settings: Settings, epoch: string | undefined): Promise<Finding[]> {
  const url = settings.server.publicUrl;
  if (url === null) {
    const remedy = 'Set [SERVER] publicUrl to the URL that players use.';
    return [warning(LIST, 'not checked, nor is the client address: there is no public URL', remedy)];
  }
  return Promise.all([checkList(`${url}/${LIST_FILE}`, settings, epoch), checkAddress(url, settings)]);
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
    const headers = {
      'X-Forwarded-For': FORGED_FORWARDED,
      [settings.nginx.cdnHeader]: FORGED_FORWARDED,
      'X-Real-IP': FORGED_REAL_IP,
    };
    // A CDN may refuse a request that brings the CDN's own header, which is as good as ignoring it.
    const forged = await askHealth(url, {...from, headers}).catch(() => plain);
    return judgeForgery(forged, settings) ?? judgeAddress(url, plain, settings);
  } catch (error) {
    const remedy = `Check that the API runs, and that the URL reaches it with no redirect. ${INSTALL_SITE}`;
    return failed(ADDRESS, `${url}/health: ${messageOf(error)}`, remedy);
  }
}

function judgeForgery(
  {report, localAddress, remotePort}: HealthAnswer,
  {server, nginx}: Settings,
): Finding | undefined {
  if (![FORGED_REAL_IP, FORGED_FORWARDED].includes(report.clientAddress)) return undefined;
  const believed = remotePort === server.port.port ? server.trustedProxies : nginx.cdnRanges;
  // It is right to believe the header if the settings name this machine as a proxy, unless they name every address.
  if (inRanges(localAddress, believed) && believed.every(([, bits]) => bits > 0)) return undefined;
  return failed(
    ADDRESS,
    'a forged header was believed, so anyone can list or delist servers at any address',
    `Leave only your own proxies in [SERVER] trustedProxies and [NGINX] cdnRanges. ${INSTALL_SITE}`,
  );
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
