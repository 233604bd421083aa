// What TextMeshPro 3.2, the text renderer of Unity games, would act on instead of showing it.

const TAG_NAMES = (
  'a action align allcaps alpha b br color cr cspace font font-weight gradient i indent line-height ' +
  'line-indent link lowercase margin margin-left margin-right mark material mspace nbsp nobr noparse page pos ' +
  'quad rotate s scale shy size smallcaps space sprite strikethrough style sub sup u uppercase voffset width ' +
  'zwj zwsp'
).replaceAll(' ', '|');

/** Each of these makes markup of a `<` that stands before it. */
const AFTER_BRACKET = [
  `/?(?:#[0-9a-f]{3,8}|${TAG_NAMES})(?:[\\s=/][^<>]*)?>`,
  // A colour is recognised by its length alone, so `<#1 EU>` is one.
  '#(?:[^<>]{3,4}|[^<>]{6}|[^<>]{8})>',
  // These tags take effect even when no `>` follows.
  '(?:br|cr|nbsp|shy|zwj|zwsp|/?noparse|/?style|/a)[ =]|a[ =]hr',
].join('|');

const tagStart = new RegExp(`<(?=${AFTER_BRACKET})`, 'giu');
const escapeStart = /\\(?=[nrtv]|u[\dA-Fa-f]{4}|U[\dA-Fa-f]{8})/g;
const wholeTag = new RegExp(`<(/?)(#[0-9a-f]{3,8}|${TAG_NAMES})([\\s=/][^<>]*)?>`, 'gi');

/** Tags that stand for a character. Only lower case counts here, since `<BR>` is more often a clan or a country. */
const CHARACTER_TAGS = new Map(Object.entries({br: '\n', cr: '\n', nbsp: ' ', shy: '', zwj: '', zwsp: ''}));

/** This is invisible, and no tag or escape is recognised with it behind the first character. */
export const ZERO_WIDTH_SPACE = '\u200B';

/** Names the first tag and the first backslash escape in a text. It never quotes more than a tag's name. */
export function findMarkup(text: string): string[] {
  const found: string[] = [];
  const [tagAt, escapeAt] = [text.search(tagStart), text.search(escapeStart)];
  if (tagAt >= 0) found.push(`the TextMeshPro tag <${/[\w#-]+/.exec(text.slice(tagAt))?.[0] ?? ''}>`);
  if (escapeAt >= 0) found.push(`the TextMeshPro escape ${text.slice(escapeAt, escapeAt + 2)}`);
  return found;
}

/**
 * Removes the tags that were meant as styling: colours, tags with a value, and tags that are closed. Others,
 * such as `<A Team>` or `<page>`, are more likely words, and stay.
 */
export function withoutStyling(text: string): string {
  const closed = new Set(text.toLowerCase().match(/(?<=<\/)[\w-]+(?=>)/g));
  return text.replace(wholeTag, (tag, slash: string, name: string, rest: string = '') => {
    if (/^\s*(?:[\w-]+\s*)?=/.test(rest)) return '';
    if (!/^[\s/]*$/.test(rest)) return tag;
    const isStyling = slash !== '' || name.startsWith('#') || closed.has(name.toLowerCase());
    return CHARACTER_TAGS.get(name) ?? (isStyling ? '' : tag);
  });
}

/** The size of JSON text, without what `escapeMarkup` adds, so that mending cannot take it over a limit. */
export function bytesBeforeEscaping(json: string): number {
  return new TextEncoder().encode(json.replace(/(?<=[<\\])\u200B(?=[\w#/])/giu, '')).length;
}

/** A text that looks the same, in which TextMeshPro finds no markup. */
export function escapeMarkup(text: string): string {
  // Tags come last, because lengthening `<#\n>` by one character makes it a colour.
  return text.replace(escapeStart, `$&${ZERO_WIDTH_SPACE}`).replace(tagStart, `$&${ZERO_WIDTH_SPACE}`);
}
