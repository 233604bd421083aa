import {createHmac, randomBytes, timingSafeEqual} from 'node:crypto';

const authPrefix = /^\{"auth":\{"nonce":"([0-9a-f]{16})","sig":"([0-9a-f]{64})","ts":(\d{1,15})\},/;

/** Puts `auth` first in a body, and leaves the rest byte for byte as it was signed. */
export function signBody(
  text: string,
  secret: string,
  ts = Math.floor(Date.now() / 1000),
  nonce = randomBytes(8).toString('hex'),
): string {
  const sig = signatureOf(`${ts}.${nonce}.${text}`, secret).toString('hex');
  return `{"auth":${JSON.stringify({nonce, sig, ts})},${text.slice(1)}`;
}

/** Returns when a body was signed, in Unix seconds, or undefined unless it was signed with this secret. */
export function verifyBody(text: string, secret: string): number | undefined {
  const [prefix, nonce, sig, ts] = authPrefix.exec(text) ?? [];
  if (prefix === undefined || sig === undefined) return undefined;
  // Parsing and serialising again would respell numbers such as 0.0.
  const expected = signatureOf(`${ts}.${nonce}.{${text.slice(prefix.length)}`, secret);
  return timingSafeEqual(expected, Buffer.from(sig, 'hex')) ? Number(ts) : undefined;
}

function signatureOf(message: string, secret: string): Buffer {
  return createHmac('sha256', secret).update(message).digest();
}
