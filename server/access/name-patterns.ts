import {hash} from 'node:crypto';
import {RecentMap} from '../../common/recent-map.ts';
import {BB_TAG} from '../../protocol/bb-code.ts';
import type {ListedFields} from '../../protocol/fields.ts';
import {Globs} from './globs.ts';
import {plainReading, readingsOf, shapeReading} from './look-alikes.ts';

/** This holds the texts of 100,000 servers. */
const MAX_REMEMBERED = 262_144;
const NO_MATCH: readonly never[] = [];
const everyBBTag = new RegExp(BB_TAG, 'gi');

export type ServerTexts = Partial<Pick<ListedFields, 'Name' | 'Description' | 'Tags'>>;

/** Finds the patterns that match a server's name, its description or one of its tags. */
export class NamePatterns<Value> {
  readonly #globs = new Globs<Value>({lPassesForI: true});
  /** By a hash of the texts, which most heartbeats repeat. */
  readonly #known = new RecentMap<readonly Value[]>(MAX_REMEMBERED);

  constructor(patterns: [pattern: string, value: Value][]) {
    for (const [pattern, value] of patterns)
      for (const glob of globsOf(pattern)) this.#globs.add(glob, value);
  }

  get isEmpty(): boolean {
    return this.#globs.isEmpty;
  }

  matching({Name = '', Description = '', Tags = []}: ServerTexts): readonly Value[] {
    if (this.isEmpty) return NO_MATCH;
    // No text holds a line break, so different texts cannot give one key.
    const key = hash('sha256', `${Name}\n${Description}\n${Tags.join('\n')}`, 'base64');
    let values = this.#known.get(key);
    if (!values) this.#known.set(key, (values = this.#match([Name, withoutBBCode(Description), ...Tags])));
    return values;
  }

  #match(texts: string[]): readonly Value[] {
    const values = texts.flatMap(readingsOf).flatMap((reading) => this.#globs.matching(reading.trim()));
    return values.length > 0 ? values : NO_MATCH;
  }
}

/** Whether a pattern holds anything but wildcards and blanks, without which it would match every server. */
export function isSelective(pattern: string): boolean {
  return globsOf(pattern).every((glob) => /[^*? ]/.test(glob));
}

/** A word may be forged in small letters or in capitals, which have different look-alikes. */
function globsOf(pattern: string): string[] {
  const read = (reading: (text: string) => string): string =>
    pattern.replace(/[^*?]+/g, (plain) => reading(plain)).trim();
  return [...new Set([read(plainReading), read((text) => shapeReading(text.toUpperCase()))])];
}

/** A style can split a word without showing, so it is removed. A break or a list item shows as a gap. */
function withoutBBCode(description: string): string {
  return description.replace(everyBBTag, (tag) => (/lr|lf|\*/i.test(tag) ? ' ' : ''));
}
