import {messageOf, MusterError} from '../common/errors.ts';

type ByteOrder = 'little-endian' | 'big-endian';

const beyondAscii = /[\x80-\xff]/;

/** The only error by which a decoder blames the sender. Any other error is taken for a bug of ours. */
export function malformed(problem: string): MusterError<'bad_reply'> {
  return new MusterError('bad_reply', problem);
}

/** Runs a library's decompressor, which reports bad data with errors of its own. */
export function decompressing<Result>(decompress: () => Result): Result {
  try {
    return decompress();
  } catch (error) {
    throw malformed(messageOf(error));
  }
}

/** The nearest whole number in a range. Wrapping around would show 256 players as none. */
export function clamp(value: number, minimum: number, maximum: number): number {
  return Math.min(maximum, Math.max(minimum, Math.round(value) || 0));
}

/** UTF-8, shortened at a character boundary. */
function encodeText(text: string, maxBytes: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.min(maxBytes, text.length * 3));
  return bytes.subarray(0, bytes.write(text));
}

export function slices(bytes: Buffer, size: number): Buffer[] {
  const count = Math.max(1, Math.ceil(bytes.length / size));
  return Array.from({length: count}, (_, index) => bytes.subarray(index * size, (index + 1) * size));
}

/** As many whole records from the start of a list as fit in `maxBytes`. */
export function encodeWhileFitting<Item>(
  items: readonly Item[],
  maxBytes: number,
  encode: (item: Item, index: number) => Buffer,
): Buffer[] {
  const records: Buffer[] = [];
  let size = 0;
  for (const item of items) {
    const record = encode(item, records.length);
    size += record.length;
    if (size > maxBytes) break;
    records.push(record);
  }
  return records;
}

/** Reads fields in order, and throws at the end of the data. Bytes that are no text in the encoding become U+FFFD. */
export class ByteReader {
  readonly #bytes: Buffer;
  readonly #isLittle: boolean;
  readonly #encoding: string | undefined;
  #offset: number;
  #latin1: string | undefined;

  constructor(bytes: Buffer, order: ByteOrder, offset = 0, encoding?: string) {
    this.#bytes = bytes;
    this.#encoding = encoding;
    this.#isLittle = order === 'little-endian';
    this.#offset = offset;
  }

  get remaining(): number {
    return this.#bytes.length - this.#offset;
  }

  u8(): number {
    return this.#bytes.readUInt8(this.#advance(1));
  }

  u16(): number {
    const at = this.#advance(2);
    return this.#isLittle ? this.#bytes.readUInt16LE(at) : this.#bytes.readUInt16BE(at);
  }

  u32(): number {
    const at = this.#advance(4);
    return this.#isLittle ? this.#bytes.readUInt32LE(at) : this.#bytes.readUInt32BE(at);
  }

  i32(): number {
    return this.u32() | 0;
  }

  u64(): bigint {
    const at = this.#advance(8);
    return this.#isLittle ? this.#bytes.readBigUInt64LE(at) : this.#bytes.readBigUInt64BE(at);
  }

  f32(): number {
    const at = this.#advance(4);
    return this.#isLittle ? this.#bytes.readFloatLE(at) : this.#bytes.readFloatBE(at);
  }

  bytes(length: number): Buffer {
    return this.#bytes.subarray(this.#advance(length), this.#offset);
  }

  /** Text that ends at a zero byte. */
  terminatedText(): string {
    // Cutting ASCII texts from one string, in place of decoding each, makes an A2S query about 8% faster.
    const latin1 = (this.#latin1 ??= this.#bytes.toString('latin1'));
    const end = latin1.indexOf('\0', this.#offset);
    if (end < 0) throw malformed('it ends inside a text');
    const start = this.#advance(end + 1 - this.#offset);
    const text = latin1.slice(start, end);
    return beyondAscii.test(text) ? this.#decode(this.#bytes.subarray(start, end)) : text;
  }

  /** Text that follows its length in one byte. */
  countedText(): string {
    return this.#decode(this.bytes(this.u8()));
  }

  #decode(bytes: Buffer): string {
    return new TextDecoder(this.#encoding, {ignoreBOM: true}).decode(bytes);
  }

  #advance(length: number): number {
    if (length > this.remaining) throw malformed('it ends inside a field');
    this.#offset += length;
    return this.#offset - length;
  }
}

/** Writes fields in order. Numbers are clamped to their field, and texts cut at 255 bytes. */
export class ByteWriter {
  readonly #pieces: Uint8Array[] = [];
  readonly #isLittle: boolean;

  constructor(order: ByteOrder) {
    this.#isLittle = order === 'little-endian';
  }

  u8(value: number): this {
    return this.#number(1, (bytes) => bytes.writeUInt8(clamp(value, 0, 0xff)));
  }

  u16(value: number): this {
    return this.#number(2, (bytes) => bytes.writeUInt16LE(clamp(value, 0, 0xffff)));
  }

  u32(value: number): this {
    return this.#number(4, (bytes) => bytes.writeUInt32LE(clamp(value, 0, 0xffff_ffff)));
  }

  i32(value: number): this {
    return this.#number(4, (bytes) => bytes.writeInt32LE(clamp(value, -(2 ** 31), 2 ** 31 - 1)));
  }

  u64(value: bigint): this {
    return this.#number(8, (bytes) => bytes.writeBigUInt64LE(BigInt.asUintN(64, value)));
  }

  f32(value: number): this {
    return this.#number(4, (bytes) => bytes.writeFloatLE(value));
  }

  bytes(...pieces: Uint8Array[]): this {
    this.#pieces.push(...pieces);
    return this;
  }

  terminatedText(text: string): this {
    return this.bytes(encodeText(text.replaceAll('\0', ''), 255)).u8(0);
  }

  countedText(text: string): this {
    const bytes = encodeText(text, 255);
    return this.u8(bytes.length).bytes(bytes);
  }

  finish(): Buffer {
    return Buffer.concat(this.#pieces);
  }

  #number(length: number, writeLittleEndian: (bytes: Buffer) => void): this {
    const bytes = Buffer.allocUnsafe(length);
    writeLittleEndian(bytes);
    return this.bytes(this.#isLittle ? bytes : bytes.reverse());
  }
}
