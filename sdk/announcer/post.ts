import {messageOf} from '../../common/errors.ts';
import {readJson} from '../../common/read-json.ts';
import type {HeartbeatBody} from '../../protocol/fields.ts';
import {harmless} from '../../protocol/text.ts';
import {httpRequest} from '../http-request.ts';
import {failureReason} from '../list/failure-reason.ts';
import type {Problem} from './options.ts';
import {readOutcome, type Reply} from './replies.ts';
import type {Route} from './routes.ts';

const MAX_REPLY_BYTES_PER_HEARTBEAT = 64 * 1024;

export type PostOutcome =
  | {
      kind: 'accepted';
      warnings: Problem[];
      masters: string[];
      ownUrl: string | undefined;
      joinCode: string | undefined;
    }
  /** `invalid` means that the body was at fault, so a changed status may be posted without waiting. */
  | {kind: 'invalid' | 'failed'; problem: Problem; retryAfterMs: number};

/** Takes one heartbeat's JSON to a master. It rejects if there is no reply, or once `signal` aborts. */
export type Delivery = (body: string, signal: AbortSignal) => Promise<Reply>;

/** Posts one heartbeat in a request of its own, and never rejects. */
export function postHeartbeat(
  route: Route,
  heartbeat: Partial<HeartbeatBody>,
  timeoutMs: number,
): Promise<PostOutcome> {
  return postThrough((body, signal) => requestPost(route, [body], signal), heartbeat, timeoutMs);
}

/** Posts one heartbeat, and never rejects. */
export async function postThrough(
  deliver: Delivery,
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
  try {
    return readOutcome(await deliver(body, giveUp ? AbortSignal.any([timeout, giveUp]) : timeout));
  } catch (error) {
    const message = `No answer: ${timeout.aborted ? 'timed out' : harmless(failureReason(error))}.`;
    return {kind: 'failed', problem: {code: 'unreachable', message}, retryAfterMs: 0};
  }
}

/** Makes one request, as a batch if there are several bodies. A redirect is not followed: it could take the keys anywhere. */
export async function requestPost(
  {master, family, localAddress}: Route,
  bodies: string[],
  signal: AbortSignal,
): Promise<Reply> {
  const [path, body] = bodies.length === 1 ? ['heartbeat', bodies[0]] : ['heartbeats', `[${bodies.join()}]`];
  const headers = {'Content-Type': 'application/json'};
  const options = {method: 'POST', headers, family, localAddress, signal, agent: false};
  const response = await httpRequest(`${master}/${path}?mend=1`, options, body);
  const {json} = await readJson(response, bodies.length * MAX_REPLY_BYTES_PER_HEARTBEAT);
  return {statusCode: response.statusCode, headers: response.headers, json};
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
