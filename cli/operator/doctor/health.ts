import {once} from 'node:events';
import {get as httpGet, type IncomingMessage, type RequestOptions} from 'node:http';
import {get as httpsGet} from 'node:https';
import getRawBody from 'raw-body';
import {isObject} from '../../../common/is-object.ts';
import {normalizeIP} from '../../../protocol/ip.ts';
import type {HealthReport} from '../../../server/api/health.ts';
import {DATABASE_TIMEOUT_MS} from '../../../server/database/driver.ts';

/** Long enough for an API to give up on its database and say so. */
export const TIMEOUT_MS = DATABASE_TIMEOUT_MS + 2000;

export interface HealthAnswer {
  report: HealthReport;
  /** The two ends of our connection, which `fetch` does not expose. */
  localAddress: string;
  remotePort: number | undefined;
}

/** Requests `/health`. Redirects are not followed, because game servers do not follow them when they post. */
export async function askHealth(masterUrl: string, options: RequestOptions = {}): Promise<HealthAnswer> {
  const get = masterUrl.startsWith('https:') ? httpsGet : httpGet;
  const request = get(`${masterUrl}/health`, {...options, agent: false});
  const timer = setTimeout(() => request.destroy(new Error('no answer in time')), TIMEOUT_MS);
  try {
    const [response] = (await once(
      request.on('error', () => {}),
      'response',
    )) as [IncomingMessage];
    const {localAddress = '', remotePort} = response.socket;
    const report = parseReport(await getRawBody(response, {limit: '64kb', encoding: 'utf8'}));
    if (!report) throw new Error(`HTTP status ${response.statusCode}, and no health report`);
    return {report, localAddress: normalizeIP(localAddress) ?? localAddress, remotePort};
  } finally {
    clearTimeout(timer);
    request.destroy();
  }
}

function parseReport(text: string): HealthReport | undefined {
  try {
    const value: unknown = JSON.parse(text);
    const isReport =
      isObject(value) &&
      normalizeIP(String(value.clientAddress)) !== undefined &&
      ['database', 'publisher', 'checker'].every((part) => isObject(value[part]));
    return isReport ? (value as unknown as HealthReport) : undefined;
  } catch {
    return undefined;
  }
}
