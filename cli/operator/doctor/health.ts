import type {RequestOptions} from 'node:http';
import {isObject} from '../../../common/is-object.ts';
import {readJson} from '../../../common/read-json.ts';
import {normalizeIP} from '../../../protocol/ip.ts';
import {httpRequest} from '../../../sdk/http-request.ts';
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
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await httpRequest(`${masterUrl}/health`, {...options, signal, agent: false});
    const {localAddress = '', remotePort} = response.socket;
    const {json: report} = await readJson(response, 64 * 1024);
    if (!isReport(report)) throw new Error(`HTTP status ${response.statusCode}, and no health report`);
    return {report, localAddress: normalizeIP(localAddress) ?? localAddress, remotePort};
  } catch (error) {
    throw signal.aborted ? new Error('no answer in time') : error;
  }
}

function isReport(value: unknown): value is HealthReport {
  return (
    isObject(value) &&
    normalizeIP(String(value.clientAddress)) !== undefined &&
    ['database', 'publisher', 'checker'].every((part) => isObject(value[part]))
  );
}
