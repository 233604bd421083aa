import {isObject} from '../common/is-object.ts';
import {type FieldSchema, LABEL_NAMES, MAX_OBJECT_DEPTH} from './fields.ts';
import {escapeStrayTags, withoutOtherColors} from './mend-bb-code.ts';
import {escapeMarkup, withoutStyling} from './text-mesh-pro.ts';
import {countCodePoints, cutText, hasVisibleText, textProblem, withoutForbiddenCharacters} from './text.ts';

/** Text that people read. A key, an address or a URL is never mended, since it would then mean something else. */
const DISPLAY_FIELDS: readonly string[] = [
  'Name',
  ...LABEL_NAMES,
  'Description',
  'Tags',
  'Custom',
  'Details',
];

// eslint-disable-next-line no-control-regex -- Removing the control character alone would leave `[32m` behind.
const TERMINAL_COLOR = /\x1B\[[\d;]*m/g;
const LINE_BREAK = /\r\n?|[\v\f\u0085]/g;

/**
 * Takes the value of a field that was refused, and gives one whose text passes the rules and keeps its words.
 * Anything else that is wrong with it, such as its type, stays wrong.
 */
export function mendField(name: string, schema: FieldSchema, value: unknown): unknown {
  if (!DISPLAY_FIELDS.includes(name)) return value;
  if (schema.type === 'string' && typeof value === 'string')
    return (name === 'Description' ? mendDescription : mendLine)(value, schema.maxLength ?? Infinity);
  if (schema.type === 'array' && Array.isArray(value)) {
    const fits = (item: unknown): boolean =>
      typeof item !== 'string' || (item !== '' && countCodePoints(item) <= schema.items.maxLength);
    return value
      .map((item) => mendData(item, MAX_OBJECT_DEPTH))
      .filter(fits)
      .slice(0, schema.maxItems);
  }
  return schema.type === 'object' ? mendData(value, 0) : value;
}

function mendLine(text: string, maxLength: number): string {
  return fit(plainLines(text).join(' ').replace(/ {2,}/g, ' '), maxLength, escapeMarkup);
}

function mendDescription(text: string, maxLength: number): string {
  return fit(withoutOtherColors(plainLines(text).join('\n')), maxLength, (part) =>
    escapeMarkup(escapeStrayTags(part.replaceAll('\n', '[LF]'))),
  );
}

function mendData(value: unknown, depth: number): unknown {
  if (typeof value === 'string') return textProblem(value) ? mendLine(value, Infinity) : value;
  if (depth === MAX_OBJECT_DEPTH) return value;
  const mendChild = (child: unknown): unknown => mendData(child, depth + 1);
  if (Array.isArray(value)) return value.map(mendChild);
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map((pair) => pair.map(mendChild)))
    : value;
}

/** The lines of a text, without styling and forbidden characters. */
function plainLines(text: string): string[] {
  const lines = text.replace(TERMINAL_COLOR, '').replace(LINE_BREAK, '\n').replaceAll('\t', ' ').split('\n');
  const styled = lines.map(withoutForbiddenCharacters).join('\n');
  const plain = withoutStyling(styled);
  // A name of nothing but tags is better shown as it was typed than refused as empty.
  return (hasVisibleText(plain) ? plain : styled).split('\n');
}

/** Escaping lengthens a text, and cutting can undo it, so the text is cut first, by as much as that takes. */
function fit(text: string, maxLength: number, escape: (text: string) => string): string {
  let part = cutText(text.trim(), maxLength);
  for (;;) {
    const escaped = escape(part.trimEnd());
    const length = countCodePoints(escaped);
    if (length <= maxLength) return escaped;
    part = cutText(part, Math.floor((countCodePoints(part) * maxLength) / length));
  }
}
