import {MusterError} from '../common/errors.ts';
import {nearestName} from '../common/nearest-name.ts';
import {quote} from '../protocol/text.ts';
import {fold} from '../sdk/list/fold.ts';

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** The two letters by which the list knows a country, from those letters or from its English name. */
export function countryCode(written: string): string {
  const english = new Intl.DisplayNames('en', {type: 'region', fallback: 'none'});
  const countries = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).flatMap((code) => {
    const name = english.of(code);
    return name ? {code, name} : [];
  });
  const wanted = fold(written.trim());
  const country = countries.find(({code, name}) => fold(code) === wanted || fold(name) === wanted);
  // A locale replaces a code that is out of use, such as UK, with the current one.
  if (country) return new Intl.Locale('und', {region: country.code}).region ?? country.code;
  const nearest = nearestName(
    written,
    countries.map(({name}) => name),
  );
  throw new MusterError(
    'invalid_option',
    `--country takes two letters, such as DE, or an English name. The nearest to ${quote(written)} is ${nearest}.`,
  );
}
