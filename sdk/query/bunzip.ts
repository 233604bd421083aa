import {crc32} from 'node:zlib';
import type {CompressedMessage} from '../../protocol/a2s/split.ts';
import {ByteReader, malformed} from '../../protocol/bytes.ts';
import {tooLarge} from '../../protocol/reassembly.ts';

export async function bunzip(compressed: CompressedMessage, maxBytes: number): Promise<Buffer> {
  if (compressed.length > maxBytes) throw tooLarge(maxBytes);
  const {default: Bunzip} = await import('seek-bzip');
  // Given a plain buffer, the library reads on past its end.
  const input = new ByteReader(compressed.bzip2, 'big-endian');
  const message = Bunzip.decode(
    {readByte: () => input.u8(), read: (into, offset, length) => input.bytes(length).copy(into, offset)},
    Buffer.alloc(compressed.length),
  );
  if (crc32(message) !== compressed.crc32) throw malformed('its checksum is wrong');
  return message;
}
