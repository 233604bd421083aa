import {MusterError} from '../../common/errors.ts';
import {quote} from '../../protocol/text.ts';
import {isExactTime} from '../../server/access/bans.ts';

const UNIT_SECONDS: Record<string, number> = {s: 1, m: 60, h: 3600, d: 86_400, w: 604_800};

/** Reads an option's date, time or duration as Unix milliseconds. A duration counts from now in `direction`. */
export function readTime(option: string, written: string, direction: 'ahead' | 'ago'): number {
  // A capital M is refused, because it could mean months as well as minutes.
  const [, count, unit = ''] = /^(\d{1,5}) ?([smhdwSHDW])$/.exec(written) ?? [];
  const unitSeconds = UNIT_SECONDS[unit.toLowerCase()];
  if (unitSeconds) return Date.now() + (direction === 'ago' ? -1 : 1) * Number(count) * unitSeconds * 1000;
  if (isExactTime(written)) return Date.parse(written);
  throw new MusterError(
    'bad_option',
    `${option} must be a duration such as 30m, 12h, 7d or 2w, a date such as 2030-03-01, ` +
      `or a time with its zone such as 2030-03-01T12:00Z, not ${quote(written)}`,
  );
}
