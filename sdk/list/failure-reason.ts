import {messageOf} from '../../common/errors.ts';

/** OpenSSL's words for a reply that is not TLS at all. */
const notTls = /wrong version number|packet length too long/;

/** Why a request got no reply, in one line. */
export function failureReason(error: unknown): string {
  // Node's `fetch` says only "fetch failed", and keeps the reason in the cause.
  const message = messageOf((error instanceof Error && error.cause) || error);
  if (notTls.test(message)) return 'that port does not speak HTTPS; try http://';
  return message.trim().replace(/\s+/g, ' ');
}
