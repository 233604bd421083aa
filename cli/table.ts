import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import {harmless} from '../protocol/text.ts';

export interface Column {
  /** A table in which no column has a title has no heading. */
  title?: string;
  align?: 'left' | 'right';
  /** Longer text is cut, and ends in an ellipsis. Default: 60 terminal columns. */
  maxWidth?: number;
}

export type Cell = string | number | undefined;

interface Fitted {
  text: string;
  width: number;
}

const DEFAULT_MAX_WIDTH = 60;

/** Lines of aligned columns, with no final line break. Cells may hold untrusted text. */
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
  const text = harmless(raw.replace(/[\t\r\n\u2028\u2029]+/g, ' '));
  const width = stringWidth(text);
  if (width <= maxWidth) return {text, width};
  const cut = truncate(text, maxWidth);
  return {text: cut, width: stringWidth(cut)};
}
