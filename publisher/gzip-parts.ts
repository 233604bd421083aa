import {constants, crc32, deflateRawSync} from 'node:zlib';

/** A stretch of a file, and the same stretch deflated so that it can be joined with others into a gzip stream. */
export interface Part {
  plain: Buffer;
  deflated: Buffer;
}

const GZIP_HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
const LAST_BLOCK = Buffer.from([0x03, 0x00]);

/** Above this many bytes at once, quick compression gets a file out in half the time, a tenth larger. */
const MUCH_TO_COMPRESS = 4.5 * 2 ** 20;

export function compressionLevel(bytes: number): number {
  return bytes > MUCH_TO_COMPRESS ? 2 : 6;
}

/** A part that is made with a `dictionary` must come directly after that very text. */
export function textPart(text: string | Buffer, level = 6, dictionary?: Buffer): Part {
  const plain = typeof text === 'string' ? Buffer.from(text) : text;
  // The result keeps its whole output chunk alive, and the default chunk of 16 KiB is far larger than a slice needs.
  const chunkSize = constants.Z_MIN_CHUNK + (plain.length >> 2);
  return {
    plain,
    deflated: deflateRawSync(plain, {level, dictionary, chunkSize, finishFlush: constants.Z_SYNC_FLUSH}),
  };
}

export function joinParts(parts: Part[], separator: Part): Part[] {
  return parts.flatMap((part) => [separator, part]).slice(1);
}

/** One ordinary gzip member, which any client can read, without compressing anything again. */
export function gzipOf(parts: Part[]): Buffer[] {
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(parts.reduce((checksum, {plain}) => crc32(plain, checksum), 0));
  trailer.writeUInt32LE(parts.reduce((size, {plain}) => size + plain.length, 0) % 2 ** 32, 4);
  return [GZIP_HEADER, ...parts.map(({deflated}) => deflated), LAST_BLOCK, trailer];
}
