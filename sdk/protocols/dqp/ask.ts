import {randomInt} from 'node:crypto';
import {gunzipSync} from 'node:zlib';
import {decompressing, malformed} from '../../../protocol/bytes.ts';
import {
  type DqpBody,
  type DqpError,
  type DqpRequest,
  parseBody,
  readSections,
} from '../../../protocol/dqp/body.ts';
import {decodePacket, encodePacket, FLAG, MAX_FRAGMENTS, TYPE} from '../../../protocol/dqp/packet.ts';
import {verifyBody} from '../../../protocol/dqp/signature.ts';
import {Reassembly} from '../../../protocol/reassembly.ts';
import {quote} from '../../../protocol/text.ts';
import type {Conversation} from '../../query/conversation.ts';
import {MAX_BYTES} from '../../query/limits.ts';
import type {Answer, QueryOptions} from '../../query/types.ts';

const MAX_CHALLENGES = 3;
const DEFAULT_MAX_SIGNATURE_AGE_SECONDS = 300;

interface DqpSession {
  conversation: Conversation;
  options: QueryOptions;
  /** The server's cookie is kept from one request to the next. */
  cookie: bigint;
}

export async function askDqp(conversation: Conversation, options: QueryOptions): Promise<Answer> {
  const lists = (['players', 'rules'] as const).filter((name) => options[name]);
  const sections = [...new Set(['info', ...lists, ...(options.sections ?? [])])];
  const session = {conversation, options, cookie: 0n};

  // The server does not know which sections we hold, so it may only skip a request for the same ones.
  const held = options.previous?.dqp;
  // `perf` changes without a new revision.
  const canSkip =
    held !== undefined && sections.every((name) => name !== 'perf' && held.requested.includes(name));
  let body = await fetchSections(session, {sections, if_rev: canSkip ? held.rev : undefined});
  if (canSkip && body.unchanged) {
    // After a restart, the same revision can stand for other content.
    body =
      body.etag === held.etag
        ? {...held, ts: body.ts, unchanged: true}
        : await fetchSections(session, {sections});
  }
  if (!body.sections.info) throw conversation.error('bad_reply', 'sent a reply without its info');

  for (const name of sections) {
    if (body.unknown.includes(name)) conversation.warnings.push(`The server has no section ${quote(name)}.`);
    if (body.truncated.includes(name)) conversation.warnings.push(`The section ${name} was cut short.`);
  }
  return {...readSections(body.sections), dqp: {...body, requested: sections}};
}

/** Sections that are too large for one reply are asked for one by one. */
async function fetchSections(session: DqpSession, request: DqpRequest): Promise<DqpBody> {
  const whole = await fetchBody(session, request);
  if (!isOverQuota(whole)) return accept(session, whole);
  // The first reply's revision is kept, so that a change in between shows at the next poll.
  const body = accept(session, await fetchBody(session, {sections: ['info']}));
  for (const name of request.sections.filter((other) => other !== 'info')) {
    const reply = await fetchBody(session, {sections: [name]});
    const part = isOverQuota(reply) ? {sections: {}, unknown: [], truncated: [name]} : accept(session, reply);
    body.sections = {...part.sections, ...body.sections};
    body.unknown = body.unknown.concat(part.unknown);
    body.truncated = body.truncated.concat(part.truncated);
  }
  return body;
}

function accept({conversation}: DqpSession, body: DqpBody | DqpError): DqpBody {
  if (!('error' in body)) return body;
  throw conversation.error('refused', `refused with ${quote(body.code)}: ${quote(body.error)}`);
}

function fetchBody(session: DqpSession, request: DqpRequest): Promise<DqpBody | DqpError> {
  return session.conversation.attempt(async () => {
    const text = await fetchText(session, request);
    const body = parseBody(text);
    if (!('error' in body)) checkSignature(session, text);
    return body;
  });
}

async function fetchText(session: DqpSession, request: DqpRequest): Promise<string> {
  const maxBytes = request.sections.every((name) => name === 'info') ? MAX_BYTES.info : MAX_BYTES.lists;
  const transactionId = randomInt(2 ** 31);
  const payload = Buffer.from(JSON.stringify(request));
  const reassembly = new Reassembly(maxBytes.received);
  const read = (datagram: Buffer): bigint | string | undefined => {
    const packet = decodePacket(datagram);
    if (packet?.transactionId !== transactionId) return undefined;
    const {type, cookie, responseId: replyId, fragmentIndex: index, fragmentCount: count} = packet;
    if (type === TYPE.challenge) return cookie === session.cookie ? undefined : cookie;
    if (type !== TYPE.result && type !== TYPE.error) return undefined;
    if (count > MAX_FRAGMENTS) throw malformed(`it has ${count} fragments`);
    const joined = reassembly.add({replyId, index, count, data: packet.payload});
    if (!joined || !(packet.flags & FLAG.gzip)) return joined?.toString();
    return decompressing(() => gunzipSync(joined, {maxOutputLength: maxBytes.decompressed})).toString();
  };

  for (let round = 0; round <= MAX_CHALLENGES; round++) {
    const query = {type: TYPE.query, flags: FLAG.acceptGzip, transactionId, cookie: session.cookie, payload};
    const reply = await session.conversation.ask(encodePacket(query), read);
    if (typeof reply === 'string') return reply;
    session.cookie = reply;
  }
  throw malformed('it is yet another challenge');
}

function checkSignature({conversation, options}: DqpSession, text: string): void {
  const {secret, maxSignatureAgeSeconds = DEFAULT_MAX_SIGNATURE_AGE_SECONDS} = options;
  if (secret === undefined) return;
  const signedAtSeconds = verifyBody(text, secret);
  if (signedAtSeconds === undefined) {
    throw conversation.error('bad_signature', 'did not sign its reply with this secret');
  }
  const gapSeconds = Math.round(Math.abs(Date.now() / 1000 - signedAtSeconds));
  if (gapSeconds > maxSignatureAgeSeconds) {
    const problem = `signed its reply ${gapSeconds} s from our time: it is a replay, or a clock is wrong`;
    throw conversation.error('bad_signature', problem);
  }
}

function isOverQuota(body: DqpBody | DqpError): boolean {
  return 'error' in body && body.code === 'quota';
}
