import anyAscii from 'any-ascii';
import unhomoglyph from 'unhomoglyph';
import {withoutColorCodes} from '../../protocol/color-codes.ts';
import {fold} from '../../sdk/list/fold.ts';

/** Small capitals, letters in circles and squares, and the like. Unicode does not count all of these as look-alikes. */
const ornateLetter = /[\p{Script=Latin}\u{1F150}-\u{1F189}]/u;
const mayPassForAnother = /[01I|]|\P{ASCII}/gu;
/** fold() removes the usual accents and invisible characters. These are the rest, and marks that are piled on Latin letters. */
const clutter = /(?<=[a-z])\p{M}+|[\p{Cf}\p{Co}]/gu;
const blank = /[\s\u2800]+/g;

/**
 * The ways to read a text, each without case, accents, colour codes, invisible characters and look-alikes. There can be
 * two, because a letter's look depends on its case: the Greek N looks like an N, but in lower case like a v.
 */
export function readingsOf(text: string): string[] {
  return [...new Set([plainReading(text), shapeReading(text)])];
}

/** Ignores case first, so the same word in any case gives the same reading. */
export function plainReading(text: string): string {
  return shapeReading(fold(text));
}

/** Replaces look-alikes first, so capitals are read as they look. */
export function shapeReading(text: string): string {
  // The digits of colour codes must be gone before 0 and 1 are read as letters.
  const letters = withoutColorCodes(text).normalize('NFKD').replace(mayPassForAnother, lookAlikeOf);
  return fold(letters).replace(clutter, '').replace(blank, ' ');
}

function lookAlikeOf(character: string): string {
  // Unicode's data spells every m as rn, which would make a ban on "porn" hit "Pomerania".
  const shape = unhomoglyph(character).replace('rn', 'm');
  return shape.replace(/\P{ASCII}/gu, (rest) => (ornateLetter.test(rest) ? anyAscii(rest) : rest));
}
