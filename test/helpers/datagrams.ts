import fc from 'fast-check';

export const SEEDED = {seed: 20250701, numRuns: 300};

export const anyBytes = (maxLength = 64) =>
  fc.uint8Array({maxLength, size: 'max'}).map((array) => Buffer.from(array));

/** Up to 240 bytes of any text without a zero, so that every protocol carries it whole. */
export const shortText = fc.string({unit: 'binary', maxLength: 60}).map((text) => text.replaceAll('\0', ''));

/** Valid datagrams with bytes changed, cut off or added: random bytes alone rarely get past a header. */
export function damaged(samples) {
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(0, 1, 0xff), fc.nat(255))), {
    maxLength: 3,
  });
  return fc
    .tuple(
      fc.constantFrom(...samples),
      edits,
      fc.option(fc.nat(), {freq: 2}),
      fc.option(anyBytes(), {freq: 2}),
    )
    .map(([sample, changes, cut, tail]) => {
      const datagram = Buffer.from(sample);
      for (const [place, byte] of changes) datagram[place % datagram.length] = byte;
      return Buffer.concat([
        datagram.subarray(0, cut === null ? undefined : cut % datagram.length),
        tail ?? Buffer.alloc(0),
      ]);
    });
}
