import {findMarkup} from './text-mesh-pro.ts';

const forbiddenCharacter = /(\p{Cc})|(\p{Cs})|[\u202A-\u202E\u2066-\u2069]/u;
const everyForbiddenCharacter = new RegExp(forbiddenCharacter, 'gu');
/** Printable ASCII without `<` and the backslash, which is what most texts are. */
const plainAscii = /^[ -;=-[\]-~]*$/;
const visible = /[^\s\p{Default_Ignorable_Code_Point}\p{M}\p{C}\u2800]/u;

/** What makes a text unfit for the list, worded to follow "holds". It never quotes more than a tag's name. */
export function textProblem(text: string): string | undefined {
  if (plainAscii.test(text)) return undefined;
  return [characterProblem(text) ?? [], findMarkup(text)].flat().join(' and ') || undefined;
}

/** Names the first character that no text in a heartbeat may hold. */
export function characterProblem(text: string): string | undefined {
  const [character, control, surrogate] = forbiddenCharacter.exec(text) ?? [];
  if (character === undefined) return undefined;
  const kind = control ? 'control character' : surrogate ? 'lone surrogate' : 'bidirectional override';
  return `the ${kind} U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

export function withoutForbiddenCharacters(text: string): string {
  return text.replace(everyForbiddenCharacter, '');
}

export function hasVisibleText(text: string): boolean {
  return visible.test(text);
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0);
}

/** Text from elsewhere, with whatever could steer a terminal or reorder a line replaced. */
export function harmless(text: string): string {
  return text.replace(everyForbiddenCharacter, '\uFFFD');
}

/** A short, harmless quotation for an error message. */
export function quote(text: string): string {
  return `"${harmless(text.length > 64 ? `${text.slice(0, 64)}…` : text)}"`;
}

/** At most `maxLength` code points. A joined emoji or an accented letter is not split, unless it is all there is. */
export function cutText(text: string, maxLength: number): string {
  if (countCodePoints(text) <= maxLength) return text;
  const end = [...text].slice(0, maxLength).join('').length;
  return text.slice(0, new Intl.Segmenter().segment(text).containing(end)?.index || end);
}
