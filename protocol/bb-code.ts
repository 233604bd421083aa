import {MusterError} from '../common/errors.ts';

export type BBNode = string | {tag: 'break'} | BBElement;

/** A `list` holds only `item`s. `color` is `#RRGGBB`, and is set on that tag alone. */
interface BBElement {
  tag: 'b' | 's' | 'center' | 'color' | 'list' | 'item';
  color?: string;
  children: BBNode[];
}

export const MAX_BB_DEPTH = 16;
export const BB_TAG = /\[(lr|lf|\*|\/?(?:b|s|center|list)|color=#[0-9a-f]{6}|\/color)\]/i;

/** Throws a `MusterError` with the code `invalid_bb_code` unless the tags are properly nested. */
export function parseBBCode(source: string): BBNode[] {
  const tree = new TreeBuilder();
  // Splitting on a capturing pattern gives text and tags in turn.
  for (const [index, piece] of source.split(BB_TAG).entries()) {
    if (index % 2 === 1) tree.addTag(piece);
    else if (piece !== '') tree.add(piece);
  }
  return tree.finish();
}

/** The text without its styles, with a line for each break and list item. */
export function bbCodeToText(nodes: readonly BBNode[]): string {
  return nodes
    .map((node) => {
      if (typeof node === 'string') return node;
      if (node.tag === 'break') return '\n';
      const text = bbCodeToText(node.children);
      return node.tag === 'item' ? `\n- ${text}` : node.tag === 'list' ? `${text}\n` : text;
    })
    .join('');
}

class TreeBuilder {
  readonly #root: BBNode[] = [];
  readonly #open: BBElement[] = [];

  addTag(written: string): void {
    const name = written.toLowerCase();
    if (name === 'lr' || name === 'lf') this.add({tag: 'break'});
    else if (name === '*') this.#startItem();
    else if (name.startsWith('/')) this.#close(name.slice(1));
    else if (name === 'b' || name === 's' || name === 'center' || name === 'list') this.#start({tag: name});
    else this.#start({tag: 'color', color: written.slice('color='.length)});
  }

  add(node: BBNode): void {
    if (this.#open.at(-1)?.tag === 'list') {
      const isSpacing = typeof node === 'string' ? node.trim() === '' : node.tag === 'break';
      if (isSpacing) return;
      this.#startItem();
    }
    (this.#open.at(-1)?.children ?? this.#root).push(node);
  }

  finish(): BBNode[] {
    const unclosed = this.#leaveItem();
    if (unclosed) throw invalid(`${spell(unclosed.tag)} is never closed`);
    return this.#root;
  }

  #start(properties: Omit<BBElement, 'children'>): void {
    const depth = this.#open.filter(({tag}) => tag !== 'item').length;
    if (depth === MAX_BB_DEPTH) throw invalid(`tags are nested more than ${MAX_BB_DEPTH} deep`);
    const element = {...properties, children: []};
    this.add(element);
    this.#open.push(element);
  }

  #startItem(): void {
    const list = this.#leaveItem();
    if (list?.tag !== 'list') throw invalid('[*] must stand directly inside [LIST]');
    const item: BBElement = {tag: 'item', children: []};
    list.children.push(item);
    this.#open.push(item);
  }

  #close(name: string): void {
    const innermost = this.#leaveItem();
    const closing = spell(`/${name}`);
    if (!this.#open.some(({tag}) => tag === name)) {
      throw invalid(`${closing} has no ${name === 'color' ? '[COLOR=#RRGGBB]' : spell(name)} before it`);
    }
    if (innermost && innermost.tag !== name) {
      throw invalid(`${spell(innermost.tag)} must be closed before ${closing}`);
    }
    this.#open.pop();
  }

  /** Items have no closing tag. Returns the innermost tag that is still open. */
  #leaveItem(): BBElement | undefined {
    if (this.#open.at(-1)?.tag === 'item') this.#open.pop();
    return this.#open.at(-1);
  }
}

function spell(name: string): string {
  return `[${name.toUpperCase()}]`;
}

function invalid(message: string): MusterError {
  return new MusterError('invalid_bb_code', message);
}
