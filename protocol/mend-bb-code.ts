import {BB_TAG, MAX_BB_DEPTH} from './bb-code.ts';
import {ZERO_WIDTH_SPACE} from './text-mesh-pro.ts';

const otherColor = /\[color=(?!#[0-9a-f]{6}\])#?\w+\]((?:(?!\[color=).)*?)\[\/color\]/gis;

/** Removes pairs such as `[color=red]…[/color]`: forums know them, but our BB-Code takes only `#RRGGBB`. */
export function withoutOtherColors(source: string): string {
  return source.replace(otherColor, '$1');
}

/** Makes plain text of every tag that is not properly nested, such as the one in `Press [B] to buy`. */
export function escapeStrayTags(source: string): string {
  // Splitting on a capturing pattern puts the tags at the odd positions.
  const pieces = source.split(BB_TAG);
  const nested = new Set<number>();
  /** For each open tag, the positions that become valid once it is closed: its own, and those of its items. */
  const open: {name: string; positions: number[]}[] = [];
  for (let at = 1; at < pieces.length; at += 2) {
    const name = (pieces[at] ?? '').toLowerCase().replace(/=.*/, '');
    if (name === 'lr' || name === 'lf') {
      nested.add(at);
    } else if (name === '*') {
      if (open.at(-1)?.name === 'list') open.at(-1)?.positions.push(at);
    } else if (name.startsWith('/')) {
      const depth = open.findLastIndex((tag) => tag.name === name.slice(1));
      const [opening] = depth < 0 ? [] : open.splice(depth);
      if (opening) for (const position of [...opening.positions, at]) nested.add(position);
    } else if (open.length < MAX_BB_DEPTH) {
      open.push({name, positions: [at]});
    }
  }
  return pieces
    .map((piece, at) => (at % 2 === 0 ? piece : `[${nested.has(at) ? '' : ZERO_WIDTH_SPACE}${piece}]`))
    .join('');
}
