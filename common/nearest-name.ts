import {closest} from 'fastest-levenshtein';

/** The known name that a misspelt one most likely meant. */
export function nearestName(written: string, names: readonly string[]): string {
  const byLowerCase = new Map(names.map((name) => [name.toLowerCase(), name]));
  const match = closest(written.slice(0, 64).toLowerCase(), [...byLowerCase.keys()]);
  return byLowerCase.get(match) ?? match;
}
