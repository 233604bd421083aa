import {eastAsianWidth} from 'get-east-asian-width';
import {harmless} from '../protocol/text.ts';

export interface Column {
  /** A table in which no column has a title has no heading. */
  title?: string;
  align?: 'left' | 'right';
  /** Longer text is cut, and ends in an ellipsis. Default: 60 cells. */
  maxWidth?: number;
}

export type Cell = string | number | undefined;

interface Fitted {
  text: string;
  width: number;
}

const DEFAULT_MAX_WIDTH = 60;
const printableAscii = /^[ -~]*$/;
/** Marks, joiners, tags, flags, skin tones and Hangul jamo: what makes one grapheme of several code points. */
const joining = /[\p{M}\p{Cf}\p{Regional_Indicator}\p{Emoji_Modifier}\u1100-\u11FF]/u;
// Making one takes longer than printing most tables.
let segmenter: Intl.Segmenter | undefined;

/** Lines of aligned columns, with no final line break. Cells may hold anyone's text. */
export function formatTable(columns: readonly Column[], rows: readonly (readonly Cell[])[]): string {
  const heading = columns.some(({title}) => title) ? [columns.map(({title}) => title)] : [];
  const lines = [...heading, ...rows].map((row) =>
    columns.map(({maxWidth = DEFAULT_MAX_WIDTH}, index) => fit(String(row[index] ?? ''), maxWidth)),
  );
  const widths = columns.map((_, index) =>
    lines.reduce((widest, cells) => Math.max(widest, cells[index]?.width ?? 0), 0),
  );
  const pad = ({text, width}: Fitted, index: number): string => {
    const padding = ' '.repeat((widths[index] ?? 0) - width);
    return columns[index]?.align === 'right' ? padding + text : text + padding;
  };
  return lines.map((cells) => cells.map(pad).join('  ').trimEnd()).join('\n');
}

function fit(raw: string, maxWidth: number): Fitted {
  if (raw.length <= maxWidth && printableAscii.test(raw)) return {text: raw, width: raw.length};
  const text = harmless(raw.replace(/[\t\r\n\u2028\u2029]+/g, ' '));
  let width = 0;
  let end = 0;
  let cut = {end: 0, width: 0};
  for (const grapheme of graphemesOf(text)) {
    if (width < maxWidth) cut = {end, width};
    end += grapheme.length;
    width += widthOf(grapheme);
    if (width > maxWidth) return {text: `${text.slice(0, cut.end)}…`, width: cut.width + 1};
  }
  return {text, width};
}

function* graphemesOf(text: string): Generator<string> {
  if (!joining.test(text)) return yield* text;
  segmenter ??= new Intl.Segmenter();
  for (const {segment} of segmenter.segment(text)) yield segment;
}

function widthOf(grapheme: string): number {
  if (/^[\p{Default_Ignorable_Code_Point}\p{M}]+$/u.test(grapheme)) return 0;
  if (/\p{Emoji_Presentation}|\p{Emoji}\uFE0F/u.test(grapheme)) return 2;
  return eastAsianWidth(grapheme.codePointAt(0) ?? 0);
}
