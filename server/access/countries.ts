import type {CountryResponse} from 'maxmind';
import {messageOf} from '../../common/errors.ts';
import {badFile} from '../text-file.ts';

/** Gives an address's ISO 3166-1 code, where it is known. */
export type CountryOf = (ip: string) => string | undefined;

export async function openCountries(path: string | null): Promise<CountryOf> {
  if (path === null) return () => undefined;
  const {open} = await import('maxmind');
  try {
    // MaxMind's own files nest the code, and the free ones keep it flat.
    const reader = await open<CountryResponse & {country_code?: string}>(path);
    return (ip) => {
      // A file of IPv4 alone would answer for the first 32 bits of an IPv6 address.
      if (reader.metadata.ipVersion === 4 && ip.includes(':')) return undefined;
      try {
        const record = reader.get(ip);
        const code = record?.country?.iso_code ?? record?.country_code ?? '';
        return /^[a-z]{2}$/i.test(code) ? code.toUpperCase() : undefined;
      } catch {
        // A damaged record is no reason to refuse a heartbeat.
        return undefined;
      }
    };
  } catch (error) {
    throw badFile(path, `[SERVER] geoipFile must be an mmdb file (${messageOf(error)})`);
  }
}
