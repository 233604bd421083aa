/** A text in which `*` stands for any characters and `?` for one. */
interface Glob<Value> {
  /** What stands between the stars. None of these expressions can backtrack, since none has a repetition. */
  parts: RegExp[];
  value: Value;
}

interface TrieNode<Value> {
  next: Map<string, TrieNode<Value>>;
  globs: Glob<Value>[];
}

/**
 * Matches a text against many globs. Each is filed under its longest run of plain characters, and is tried only if the
 * text holds that run, so the cost of a text does not depend on the number of globs.
 */
export class Globs<Value> {
  readonly #root: TrieNode<Value> = {next: new Map(), globs: []};
  readonly #lPassesForI: boolean;

  /** With `lPassesForI`, an i in a glob also matches an l, since that looks like a capital I. */
  constructor({lPassesForI = false} = {}) {
    this.#lPassesForI = lPassesForI;
  }

  get isEmpty(): boolean {
    return this.#root.next.size === 0;
  }

  /** `glob` must hold at least one plain character. */
  add(glob: string, value: Value): void {
    const [longest = ''] = glob.split(/[*?]/).sort((one, other) => other.length - one.length);
    let node = this.#root;
    for (const unit of trieKey(longest).split('')) {
      const child = node.next.get(unit) ?? {next: new Map<string, TrieNode<Value>>(), globs: []};
      node.next.set(unit, child);
      node = child;
    }
    const sources = glob.split('*').map((part) => this.#sourceOf(part));
    const parts = sources.map(
      (source, index) =>
        new RegExp(`${index === 0 ? '^' : ''}${source}${index === sources.length - 1 ? '$' : ''}`, 'gsu'),
    );
    node.globs.push({parts, value});
  }

  /** The values of the globs that match the whole text. */
  matching(text: string): Value[] {
    const key = trieKey(text);
    const found = new Set<TrieNode<Value>>();
    for (let start = 0; start < key.length; start++) {
      let node = this.#root.next.get(key.charAt(start));
      for (let end = start + 1; node; node = node.next.get(key.charAt(end++)))
        if (node.globs.length > 0) found.add(node);
    }
    const candidates = [...found].flatMap(({globs}) => globs);
    return candidates.filter(({parts}) => holdsInOrder(text, parts)).map(({value}) => value);
  }

  #sourceOf(part: string): string {
    const source = part.replace(/[\\^$.+()[\]{}|]/g, '\\$&').replaceAll('?', '.');
    return this.#lPassesForI ? source.replaceAll('i', '[il]') : source;
  }
}

/** The trie only narrows the search, so it need not tell i from l. */
function trieKey(text: string): string {
  return text.replaceAll('i', 'l');
}

/** Taking each part at its first place leaves the most room for the rest, so no other place needs to be tried. */
function holdsInOrder(text: string, parts: RegExp[]): boolean {
  let position = 0;
  return parts.every((part) => {
    part.lastIndex = position;
    const isFound = part.test(text);
    position = part.lastIndex;
    return isFound;
  });
}
