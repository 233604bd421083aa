import {ByteReader, ByteWriter, slices} from '../bytes.ts';
import {type Part, PART_OVERHEAD_BYTES, Reassembly, tooLarge} from '../reassembly.ts';
import {WHOLE} from './messages.ts';

const SPLIT = 0xffff_fffe;
const PART_BYTES = 1248;
/** Some clients take bit 15 of an ID, and all take bit 31, to mean bzip2. */
const MAX_SENT_ID = 0x7fff;
export const MAX_SENT_MESSAGE_BYTES = 16 * PART_BYTES;

/** A message that has to pass through bzip2 before it can be read. */
export interface CompressedMessage {
  length: number;
  crc32: number;
  bzip2: Buffer;
}

interface Format {
  dataOffset: number;
  isCompressed?: boolean;
  isGoldSrc?: boolean;
}

/** No field names the format, so each is tried in this order on what would be its first part. */
const FORMATS: Format[] = [
  {dataOffset: 10, isCompressed: true},
  {dataOffset: 12, isCompressed: true},
  {dataOffset: 9, isGoldSrc: true},
  {dataOffset: 10},
  {dataOffset: 12},
];

/** The datagrams for a message, in Source's format. `serial` must differ from one message to the next. */
export function splitMessage(message: Buffer, serial: number): Buffer[] {
  if (message.length <= PART_BYTES) return [message];
  const id = 1 + (serial % MAX_SENT_ID);
  return slices(message, PART_BYTES).map((data, index, {length: count}) =>
    new ByteWriter('little-endian')
      .u32(SPLIT)
      .u32(id)
      .u8(count)
      .u8(index)
      .u16(PART_BYTES)
      .bytes(data)
      .finish(),
  );
}

export function isSplit(datagram: Buffer): boolean {
  return datagram.length >= 10 && datagram.readUInt32LE() === SPLIT;
}

/** Joins split replies in any of their formats. */
export class SplitJoiner {
  readonly #maxBytes: number;
  readonly #reassembly: Reassembly;
  readonly #formats = new Map<number, Format>();
  /** Parts that came before the first one, and so cannot be read yet. */
  readonly #early = new Map<number, Buffer[]>();
  #receivedBytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.#reassembly = new Reassembly(maxBytes);
  }

  /** Takes a datagram that `isSplit`, and gives the message once it is whole. */
  add(datagram: Buffer): Buffer | CompressedMessage | undefined {
    this.#receivedBytes += datagram.length + PART_OVERHEAD_BYTES;
    if (this.#receivedBytes > this.#maxBytes) throw tooLarge(this.#maxBytes);
    const id = datagram.readUInt32LE(4);
    const waiting = this.#early.get(id) ?? [];
    waiting.push(datagram);
    const format = this.#formats.get(id) ?? FORMATS.find((candidate) => isFirstPart(datagram, candidate));
    if (!format) {
      this.#early.set(id, waiting);
      return undefined;
    }
    this.#formats.set(id, format);
    this.#early.delete(id);
    for (const part of waiting) {
      const joined = this.#reassembly.add(readPart(part, format));
      if (joined) return format.isCompressed ? readCompressed(joined) : joined;
    }
    return undefined;
  }
}

function isFirstPart(datagram: Buffer, format: Format): boolean {
  const {index, replyId, data} = readPart(datagram, format);
  if (index !== 0) return false;
  if (format.isCompressed) return replyId >>> 31 === 1 && data.toString('latin1', 8, 11) === 'BZh';
  return data.length >= 4 && data.readUInt32LE() === WHOLE;
}

function readPart(datagram: Buffer, {dataOffset, isGoldSrc}: Format): Part {
  const countByte = datagram.readUInt8(8);
  return {
    replyId: datagram.readUInt32LE(4),
    count: isGoldSrc ? countByte & 0x0f : countByte,
    index: isGoldSrc ? countByte >> 4 : datagram.readUInt8(9),
    data: datagram.subarray(dataOffset),
  };
}

function readCompressed(joined: Buffer): CompressedMessage {
  const reader = new ByteReader(joined, 'little-endian');
  return {length: reader.u32(), crc32: reader.u32(), bzip2: reader.bytes(reader.remaining)};
}
