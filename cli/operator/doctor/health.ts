import type {IncomingHttpHeaders, RequestOptions} from 'node:http';
import {isObject} from '../../../common/is-object.ts';
import {readJson} from '../../../common/read-json.ts';
import {normalizeIP} from '../../../protocol/ip.ts';
import {httpRequest} from '../../../sdk/http-request.ts';
import type {HealthReport} from '../../../server/api/health.ts';
import {DATABASE_TIMEOUT_MS} from '../../../server/database/driver.ts';

/** Long enough for an API to give up on its database and say so. */
export const TIMEOUT_MS = DATABASE_TIMEOUT_MS + 2000;

export interface Reply {
  status: number | undefined;
  headers: IncomingHttpHeaders;
  /** `undefined` if the body is not JSON, or is too long to be a report or a refusal. */
  json: unknown;
  /** The two ends of our connection, which `fetch` does not expose. */
  localAddress: string;
  remotePort: number | undefined;
}

export interface HealthAnswer extends Reply {
  report: HealthReport;
}

/** One request. Redirects are not followed, because game servers do not follow them when they post. */
export async function ask(url: string, options: RequestOptions, body?: string): Promise<Reply> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await httpRequest(url, {...options, signal, agent: false}, body);
    const {statusCode: status, headers} = response;
    const {localAddress = '', remotePort} = response.socket;
    const {json} = await readJson(response, 64 * 1024);
    return {status, headers, json, localAddress: normalizeIP(localAddress) ?? localAddress, remotePort};
  } catch (error) {
    throw signal.aborted ? new Error('no answer in time') : error;
  }
}

export async function askHealth(masterUrl: string, options: RequestOptions = {}): Promise<HealthAnswer> {
  const reply = await ask(`${masterUrl}/health`, options);
  const {status, json} = reply;
  if (isReport(json)) return {...reply, report: json};
  const reason = isObject(json) && typeof json.message === 'string' ? `: ${json.message}` : '';
  throw new Error(`HTTP status ${status}, and no health report${reason}`);
}

function isReport(value: unknown): value is HealthReport {
  return (
    isObject(value) &&
    normalizeIP(String(value.clientAddress)) !== undefined &&
    ['database', 'publisher', 'checker'].every((part) => isObject(value[part]))
  );
}
