import {withoutColorCodes} from '../../protocol/color-codes.ts';
import type {ListEntry} from '../../protocol/list.ts';

/** Letters that Unicode does not split into a plain letter and an accent. */
const PLAIN_SPELLINGS = new Map(
  Object.entries({
    æ: 'ae',
    đ: 'd',
    ð: 'd',
    ħ: 'h',
    ı: 'i',
    ł: 'l',
    ø: 'o',
    œ: 'oe',
    ß: 'ss',
    þ: 'th',
    ŧ: 't',
    ς: 'σ',
  }),
);
const specialLetter = new RegExp(`[${[...PLAIN_SPELLINGS.keys()].join('')}]`, 'g');

/** Text without case, accents, colour codes or invisible characters, so that `lodz` finds `^1Łódź`. */
export function fold(text: string): string {
  const plain = withoutColorCodes(text);
  if (/^[ -~]*$/.test(plain)) return plain.toLowerCase();
  return plain
    .normalize('NFKD')
    .replace(/[\u0300-\u036F]|\p{Default_Ignorable_Code_Point}/gu, '')
    .toLowerCase()
    .replace(specialLetter, (letter) => PLAIN_SPELLINGS.get(letter) ?? letter);
}

/** Tells whether a label is one of those wanted. Gives no test if none is wanted: an empty text asks for nothing. */
export function anyOf(wanted: readonly string[]): ((label: string) => boolean) | undefined {
  const folded = new Set(wanted.map((label) => fold(label).trim()).filter((label) => label !== ''));
  if (folded.size === 0) return undefined;
  // Thousands of servers share a few labels, so each label is folded once.
  const matches = new Map<string, boolean>();
  return (label) => {
    let isMatch = matches.get(label);
    if (isMatch === undefined) matches.set(label, (isMatch = folded.has(fold(label).trim())));
    return isMatch;
  };
}

/** Works a text out once per entry. That is safe because an entry that changes is a new object. */
export function oncePerEntry(derive: (server: ListEntry) => string): (server: ListEntry) => string {
  const derived = new WeakMap<ListEntry, string>();
  return (server) => {
    let text = derived.get(server);
    if (text === undefined) derived.set(server, (text = derive(server)));
    return text;
  };
}
