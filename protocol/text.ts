const TEXT_MESH_PRO_TAGS =
  'a align allcaps alpha b br color cspace font font-weight gradient i indent line-height line-indent link ' +
  'lowercase margin margin-left margin-right mark material mspace nobr noparse page pos quad rotate s size ' +
  'smallcaps space sprite strikethrough style sub sup u uppercase voffset width';

const markup = new RegExp(
  `</?(#[0-9a-f]{3,8}|${TEXT_MESH_PRO_TAGS.replaceAll(' ', '|')})(?:[\\s=/][^<>]*)?>`,
  'i',
);
const forbiddenCharacter = /(\p{Cc})|(\p{Cs})|[\u202A-\u202E\u2066-\u2069]/u;
const plainAscii = /^[ -;=-~]*$/;
const visible = /[^\s\p{Default_Ignorable_Code_Point}\p{M}\p{C}\u2800]/u;

/** What makes a text unfit for the list, worded to follow "holds". It never quotes more than a tag's name. */
export function textProblem(text: string): string | undefined {
  if (plainAscii.test(text)) return undefined;
  const [character, control, surrogate] = forbiddenCharacter.exec(text) ?? [];
  if (character !== undefined) {
    const kind = control ? 'control character' : surrogate ? 'lone surrogate' : 'bidirectional override';
    return `the ${kind} U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  }
  const tag = markup.exec(text)?.[1];
  return tag && `the TextMeshPro tag <${tag}>`;
}

export function hasVisibleText(text: string): boolean {
  return visible.test(text);
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0);
}

/** Text from elsewhere, with whatever could steer a terminal or reorder a line replaced. */
export function harmless(text: string): string {
  return text.replace(new RegExp(forbiddenCharacter, 'gu'), '\uFFFD');
}

/** A short, harmless quotation for an error message. */
export function quote(text: string): string {
  return `"${harmless(text.length > 64 ? `${text.slice(0, 64)}…` : text)}"`;
}

/** Text from a game's own files or replies, made fit for the list: what `textProblem` would name is left out. */
export function listable(text: string, maxLength: number): string {
  // Cut first, since taking out one tag can form another, and each round reads the whole text.
  let plain = text.slice(0, 8 * maxLength).replace(/[\t\r\n]+/g, ' ');
  plain = plain.replace(new RegExp(forbiddenCharacter, 'gu'), '');
  while (markup.test(plain)) plain = plain.replace(new RegExp(markup, 'gi'), '');
  return [...plain.trim()].slice(0, maxLength).join('');
}
