import {MAX_HEARTBEAT_BYTES} from './fields.ts';
import {Refusal, type SuccessReply} from './reply.ts';

/** The most heartbeats in one `POST /heartbeats`. */
export const MAX_BATCH_SIZE = 64;
/** This leaves room for the commas and white space between heartbeats of the largest size. */
export const MAX_BATCH_BYTES = (MAX_BATCH_SIZE + 1) * MAX_HEARTBEAT_BYTES;

/** One heartbeat's refusal has no headers of its own, so it says in its body how long to wait. */
export type BatchResult = SuccessReply | (ReturnType<Refusal['toJSON']> & {retryAfterSeconds?: number});

export interface BatchReply {
  status: 'success';
  /** In the order of the heartbeats. */
  results: BatchResult[];
}

/** Returns the heartbeats of a parsed body, each still unchecked. Throws a `Refusal` if it is no batch. */
export function readBatch(body: unknown): unknown[] {
  if (!Array.isArray(body))
    throw new Refusal(
      'invalid_json',
      'The body must be a JSON array of heartbeats. A single one goes to /heartbeat.',
    );
  if (body.length > MAX_BATCH_SIZE)
    throw new Refusal(
      'too_large',
      `The batch holds ${body.length} heartbeats, and the limit is ${MAX_BATCH_SIZE}.`,
    );
  return body;
}

/** Returns `heartbeat`, or throws a `Refusal` if it would be too large for a post of its own. */
export function checkSizeInBatch(heartbeat: unknown): unknown {
  let json: string;
  try {
    json = JSON.stringify(heartbeat, (_key, value: unknown) =>
      typeof value === 'bigint' ? Number(value) : value,
    );
  } catch {
    throw new Refusal('invalid_json', 'The heartbeat is nested too deeply.');
  }
  if (Buffer.byteLength(json) <= MAX_HEARTBEAT_BYTES) return heartbeat;
  throw new Refusal('too_large', `The heartbeat is over the limit of ${MAX_HEARTBEAT_BYTES} bytes.`);
}
