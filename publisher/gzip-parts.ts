import {constants, crc32, deflateRawSync} from 'node:zlib';

/** A stretch of a file, and the same stretch deflated so that it can stand anywhere in a gzip stream. */
export interface Part {
  plain: Buffer;
  deflated: Buffer;
}

const GZIP_HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
const LAST_BLOCK = Buffer.from([0x03, 0x00]);

export function makePart(plain: Buffer, level = 6): Part {
  const output = deflateRawSync(plain, {level, finishFlush: constants.Z_SYNC_FLUSH});
  // The output is a view of a 16 KiB chunk, which keeping it would pin.
  return {plain, deflated: Buffer.copyBytesFrom(output)};
}

/** One ordinary gzip member, which any client can read, without compressing anything again. */
export function gzipOf(parts: Part[]): Buffer[] {
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(parts.reduce((checksum, {plain}) => crc32(plain, checksum), 0));
  trailer.writeUInt32LE(parts.reduce((size, {plain}) => size + plain.length, 0) % 2 ** 32, 4);
  return [GZIP_HEADER, ...parts.map(({deflated}) => deflated), LAST_BLOCK, trailer];
}
