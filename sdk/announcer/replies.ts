import type {IncomingMessage} from 'node:http';
import {isObject} from '../../common/is-object.ts';
import {normalizeJoinCode} from '../../protocol/join-code.ts';
import {MAX_MASTERS} from '../../protocol/list.ts';
import {OWN_URL_HEADER, REFUSAL_STATUS, type RefusalCode} from '../../protocol/reply.ts';
import {harmless, quote} from '../../protocol/text.ts';
import type {Problem} from './options.ts';
import type {PostOutcome} from './post.ts';

const MAX_WARNINGS = 8;
const MAX_RETRY_AFTER_MS = 3_600_000;

/** An HTTP reply, from a master or from anything else that answered at its URL. */
export interface Reply extends Pick<IncomingMessage, 'statusCode' | 'headers'> {
  json: unknown;
}

export function readOutcome({statusCode, headers, json}: Reply): PostOutcome {
  const reply = isObject(json) ? json : {};
  if (statusCode === 200 && reply.status === 'success') {
    return {
      kind: 'accepted',
      warnings: firstOf(reply.warnings, MAX_WARNINGS).flatMap((warning) => readProblem(warning) ?? []),
      masters: firstOf(reply.masters, MAX_MASTERS).filter((url) => typeof url === 'string'),
      ownUrl: headers[OWN_URL_HEADER]?.toString(),
      joinCode: typeof reply.joinCode === 'string' ? normalizeJoinCode(reply.joinCode) : undefined,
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

/** Returns the reply that the heartbeat at `index` of a batch would have got if it had been posted alone. */
export function replyInBatch(batch: Reply, index: number): Reply {
  if (batch.statusCode !== 200) return batch;
  const json = isObject(batch.json) ? firstOf(batch.json.results, index + 1)[index] : undefined;
  if (!isObject(json) || json.status !== 'error') return {...batch, json};
  const headers = {'retry-after': String(Number(json.retryAfterSeconds) || 0)};
  return {statusCode: REFUSAL_STATUS[json.code as RefusalCode], headers, json};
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
