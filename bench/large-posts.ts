import {MAX_HEARTBEAT_BYTES} from '../protocol/fields.ts';
import {makeRandom} from './random.ts';

/** Makers of the fields that cost a master and its players the most. */
export function largePosts(seed) {
  const {many, below} = makeRandom(seed);
  /** Random four-byte characters, which make the largest and least compressible text. */
  const noise = (length) => String.fromCodePoint(...many(length, () => 0x20000 + below(0xa000)));
  return {
    noise,
    largestEntry: () => ({
      Name: noise(128),
      ...Object.fromEntries(['Game', 'Version', 'Map', 'Mode', 'Region'].map((name) => [name, noise(64)])),
      Description: noise(2048),
      Tags: many(32, () => noise(32)),
      Custom: {a: noise(250)},
    }),
    /** Just within the 2 KiB that every entry is assured of, so that none of it moves out of the list. */
    assuredEntry: () => ({Name: noise(8), Description: noise(390), Tags: null, Custom: null}),
    largestDetails: () => ({Description: null, Details: {a: noise(MAX_HEARTBEAT_BYTES / 4 - 200)}}),
  };
}
