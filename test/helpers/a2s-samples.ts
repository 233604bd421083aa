import {hex} from './query.ts';

/** Joins parts into bytes. An array holds hex strings, and a string is text that gets a terminating zero. */
export function bytes(...pieces) {
  return Buffer.concat(
    pieces.map((piece) =>
      Buffer.isBuffer(piece) ? piece : Array.isArray(piece) ? hex(piece[0]) : Buffer.from(`${piece}\0`),
    ),
  );
}

/** An info reply that ends after the version, as older servers' do. It has 5 of 16 players, one of them a bot. */
export const PLAIN_INFO = bytes(
  ['ffffffff 49 11'],
  'Dock',
  'pier',
  'ex',
  'Example',
  ['0a00 05 10 01 64 6c 00 01'],
  '1.0',
);

export const GOLDSRC_INFO = bytes(['ffffffff 6d'], '127.0.0.1:27015', 'Old', 'pier', 'ex', 'Example', [
  '03 0c 2f 44 57 01 00 01',
]);

/** Splits a message into packets, in one of the formats that servers use. */
export function split(message, format, {id = 7, size = 20} = {}) {
  const count = Math.ceil(message.length / size);
  return Array.from({length: count}, (_, index) => {
    const numbers = {
      source: [count, index, 0xe0, 0x04],
      sizeless: [count, index],
      goldSrc: [(index << 4) | count],
    };
    const header = Buffer.from([0xfe, 0xff, 0xff, 0xff, 0, 0, 0, 0, ...numbers[format]]);
    header.writeUInt32LE(id, 4);
    return Buffer.concat([header, message.subarray(index * size, (index + 1) * size)]);
  });
}

export const RULES = bytes(['ffffffff 45 0200'], 'sv_gravity', '800', 'motd', 'Grüße\nall');

/** `RULES` compressed with bzip2, preceded by its length and CRC-32. */
export const COMPRESSED_RULES = hex(
  '27000000b2ae1117425a683931415926535986d8dafe000013cfacd010404002800000a6a69d200000800408000000a0' +
    '0022801a68069a3428001a064c8e20c6180b3e80b3123ee603a9f089c67d9551498f2c3e2ee48a70a1210db1b5fc',
);

/** 200 MB of zeros compressed with bzip2, preceded by a false length of 100. */
export const BZIP2_BOMB = hex(
  '6400000000000000425a68393141592653590e09e2df015f8e4000c0000008200030804d4642a025a90a809731415926' +
    '53590e09e2df015f8e4000c0000008200030804d4642a025a90a80973141592653590e09e2df015f8e4000c000000820' +
    '0030804d4642a025a90a80973141592653590e09e2df015f8e4000c0000008200030804d4642a025a90a809731415926' +
    '5359ccbffbc6007da2c008c00002000008200030cc09aa6992a441b5454883c5dc914e14241e16a38300',
);
