import type {IncomingMessage} from 'node:http';
import {messageOf} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {readJson} from '../../common/read-json.ts';
import type {HeartbeatBody} from '../../protocol/fields.ts';
import {MAX_MASTERS} from '../../protocol/list.ts';
import {OWN_URL_HEADER} from '../../protocol/reply.ts';
import {harmless, quote} from '../../protocol/text.ts';
import {httpRequest} from '../http-request.ts';
import {failureReason} from '../list/failure-reason.ts';
import type {AnnouncerWarning} from './options.ts';
import type {Route} from './routes.ts';

const MAX_REPLY_BYTES = 64 * 1024;
const MAX_WARNINGS = 8;
const MAX_RETRY_AFTER_MS = 3_600_000;

export type Problem = Omit<AnnouncerWarning, 'master'>;

export type PostOutcome =
  | {kind: 'accepted'; warnings: Problem[]; masters: string[]; ownUrl: string | undefined}
  /** `invalid` means that the body was at fault, so a changed status may be posted without waiting. */
  | {kind: 'invalid' | 'failed'; problem: Problem; retryAfterMs: number};

/** Posts once, and never rejects. A redirect is not followed: it could take the keys anywhere. */
export async function postHeartbeat(
  {master, family, localAddress}: Route,
  heartbeat: Partial<HeartbeatBody>,
  timeoutMs: number,
  giveUp?: AbortSignal,
): Promise<PostOutcome> {
  let body: string;
  try {
    body = JSON.stringify(heartbeat);
  } catch (error) {
    const problem = {code: 'invalid_status', message: `The status is not JSON: ${messageOf(error)}`};
    return {kind: 'invalid', problem, retryAfterMs: 0};
  }
  const timeout = AbortSignal.timeout(Math.ceil(timeoutMs));
  const signal = giveUp ? AbortSignal.any([timeout, giveUp]) : timeout;
  const headers = {'Content-Type': 'application/json'};
  try {
    const options = {method: 'POST', headers, family, localAddress, signal, agent: false};
    const response = await httpRequest(`${master}/heartbeat`, options, body);
    return judge(response, (await readJson(response, MAX_REPLY_BYTES)).json);
  } catch (error) {
    const message = `No answer: ${timeout.aborted ? 'timed out' : harmless(failureReason(error))}.`;
    return {kind: 'failed', problem: {code: 'unreachable', message}, retryAfterMs: 0};
  }
}

/** Returns one master's problems. A failure over one IP family is no problem as long as the other gets through. */
export function problemsOf(outcomes: readonly PostOutcome[]): Problem[] {
  if (outcomes.some(isAccepted)) return outcomes.filter(isAccepted).flatMap(({warnings}) => warnings);
  const problems = outcomes.flatMap((outcome) => (isAccepted(outcome) ? [] : outcome.problem));
  const refusal = problems.find(({code}) => code !== 'unreachable');
  return refusal ? [refusal] : problems.slice(0, 1);
}

export function isAccepted(outcome: PostOutcome | undefined): outcome is PostOutcome & {kind: 'accepted'} {
  return outcome?.kind === 'accepted';
}

function judge({statusCode, headers}: IncomingMessage, json: unknown): PostOutcome {
  const reply = isObject(json) ? json : {};
  if (statusCode === 200 && reply.status === 'success') {
    return {
      kind: 'accepted',
      warnings: firstOf(reply.warnings, MAX_WARNINGS).flatMap((warning) => readProblem(warning) ?? []),
      masters: firstOf(reply.masters, MAX_MASTERS).filter((url) => typeof url === 'string'),
      ownUrl: headers[OWN_URL_HEADER]?.toString(),
    };
  }
  const refusal = reply.status === 'error' ? readProblem(reply) : undefined;
  const message = headers.location
    ? `The master redirects to ${quote(headers.location)}: give that URL instead.`
    : `The reply, with HTTP status ${statusCode}, is not a master's.`;
  return {
    kind: refusal && (statusCode === 400 || statusCode === 413) ? 'invalid' : 'failed',
    problem: refusal ?? {code: 'bad_reply', message},
    retryAfterMs: readRetryAfter(headers['retry-after'], headers.date),
  };
}

function firstOf(value: unknown, count: number): unknown[] {
  return Array.isArray(value) ? value.slice(0, count) : [];
}

function readProblem(value: unknown): Problem | undefined {
  if (!isObject(value) || typeof value.code !== 'string' || typeof value.message !== 'string')
    return undefined;
  return {code: harmless(value.code.slice(0, 64)), message: harmless(value.message.slice(0, 1000))};
}

/** Retry-After holds seconds or a date. A date is compared with the reply's Date header, since clocks may differ. */
function readRetryAfter(text = '', date = ''): number {
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - (Date.parse(date) || Date.now());
  return ms > 0 ? Math.min(ms, MAX_RETRY_AFTER_MS) : 0;
}
