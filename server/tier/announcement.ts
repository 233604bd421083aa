import {createHmac, timingSafeEqual} from 'node:crypto';
import {isObject} from '../../common/is-object.ts';
import {normalizeMasterUrl} from '../../protocol/master-url.ts';
import {Refusal} from '../../protocol/reply.ts';

const MAX_AGE_MS = 60_000;

/** The body of `POST /masters`. It proves the shared key without holding it. */
interface Announcement {
  Url: string;
  Leaving: boolean;
  /** Unix milliseconds by the primary's clock. It is signed too, so that a captured announcement soon expires. */
  Time: number;
  Proof: string;
}

export function signAnnouncement(key: string, Url: string, Leaving: boolean, Time: number): Announcement {
  const Proof = createHmac('sha256', key).update(`muster master ${Url} ${Leaving} ${Time}`).digest('hex');
  return {Url, Leaving, Time, Proof};
}

/** Throws a `Refusal` unless the body is a current announcement that was made with `key`. */
export function verifyAnnouncement(key: string, body: unknown): Announcement {
  const {Url, Leaving, Time, Proof} = isObject(body) ? body : {};
  const isWellFormed = typeof Leaving === 'boolean' && typeof Time === 'number' && typeof Proof === 'string';
  if (
    !isWellFormed ||
    typeof Url !== 'string' ||
    normalizeMasterUrl(Url) !== Url ||
    !/^[0-9a-f]{64}$/.test(Proof)
  ) {
    throw new Refusal('invalid_field', 'An announcement needs Url, Leaving, Time and Proof.');
  }
  if (Math.abs(Date.now() - Time) > MAX_AGE_MS) {
    throw new Refusal(
      'invalid_field',
      "Time is over a minute from this master's clock, which the Date header gives.",
    );
  }
  const expected = signAnnouncement(key, Url, Leaving, Time);
  if (!timingSafeEqual(Buffer.from(Proof), Buffer.from(expected.Proof))) {
    throw new Refusal('wrong_master_key', "[MASTERS] key is not the same as the primary's.");
  }
  return expected;
}
