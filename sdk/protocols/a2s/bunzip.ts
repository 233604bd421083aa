import {crc32} from 'node:zlib';
import Bunzip from 'seek-bzip';
import type {CompressedMessage} from '../../../protocol/a2s/split.ts';
import {ByteReader, decompressing, malformed} from '../../../protocol/bytes.ts';
import {tooLarge} from '../../../protocol/reassembly.ts';

export function bunzip(compressed: CompressedMessage, maxBytes: number): Buffer {
  if (compressed.length > maxBytes) throw tooLarge(maxBytes);
  const message = Buffer.alloc(compressed.length);
  let written = 0;
  // Given plain buffers, the library reads and writes on past their ends: for minutes, if it is a bomb.
  const input = new ByteReader(compressed.bzip2, 'big-endian');
  decompressing(() =>
    Bunzip.decode(
      {readByte: () => input.u8(), read: (into, offset, length) => input.bytes(length).copy(into, offset)},
      {
        writeByte(byte) {
          if (written === message.length) throw malformed('it is longer than it says');
          message[written++] = byte;
        },
      },
    ),
  );
  if (crc32(message) !== compressed.crc32) throw malformed('its checksum is wrong');
  return message;
}
