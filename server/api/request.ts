import type {IncomingMessage} from 'node:http';
import getRawBody from 'raw-body';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {REFUSALS} from './refusals.ts';

/** Only so many large bodies are read at once, or slow clients could hold a megabyte on every connection. */
const MAX_LARGE_BODIES = 64;
const LARGE_BODY_BYTES = 2 * MAX_HEARTBEAT_BYTES;
const largeBodies = new Set<IncomingMessage>();

/** Returns the most bytes that reading the body can give. */
export function bodyBytesOf({headers}: IncomingMessage, maxBytes: number): number {
  return Math.min(maxBytes, Number(headers['content-length'] ?? Infinity));
}

export async function readBody(request: IncomingMessage, maxBytes = MAX_HEARTBEAT_BYTES): Promise<Buffer> {
  const isLarge = bodyBytesOf(request, maxBytes) > LARGE_BODY_BYTES;
  if (isLarge && largeBodies.size >= MAX_LARGE_BODIES) throw REFUSALS.unavailable;
  if (isLarge) largeBodies.add(request);
  try {
    return await getRawBody(request, {limit: maxBytes, length: request.headers['content-length']});
  } catch (error) {
    throw (error as getRawBody.RawBodyError).status === 413 ? REFUSALS.tooLarge : REFUSALS.malformed;
  } finally {
    largeBodies.delete(request);
  }
}
