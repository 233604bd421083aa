import {createHash} from 'node:crypto';

/** Returns functions that make random choices, repeatably for one seed. */
export function makeRandom(seed) {
  const bytes = createHash('shake256', {outputLength: 1 << 16});
  let block = Buffer.alloc(0);
  let offset = 0;
  let blocks = 0;
  function fraction() {
    if (offset === block.length)
      [block, offset] = [
        bytes
          .copy({outputLength: 1 << 16})
          .update(`${seed} ${blocks++}`)
          .digest(),
        0,
      ];
    offset += 4;
    return block.readUInt32LE(offset - 4) / 2 ** 32;
  }
  const below = (limit) => Math.floor(fraction() * limit);
  return {
    below,
    chance: (probability) => fraction() < probability,
    pick: (choices) => choices[below(choices.length)],
    many: (count, make) => Array.from({length: count}, make),
  };
}
