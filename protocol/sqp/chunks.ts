import {ByteReader, ByteWriter, encodeWhileFitting, malformed} from '../bytes.ts';
import type {SqpRecord, SqpValue} from './types.ts';

/** In the order in which a payload holds them. */
export const CHUNK = {info: 0x01, rules: 0x02, players: 0x04, teams: 0x08, metrics: 0x10} as const;
export const CHUNK_HEADER_BYTES = 4;

/** A type's code is its place here. */
const VALUE_TYPES = ['u8', 'u16', 'u32', 'u64', 'countedText', 'f32'] as const;
const TEXT = VALUE_TYPES.indexOf('countedText');
const U32 = VALUE_TYPES.indexOf('u32');
const MAX_METRICS = 25;

interface SqpInfo {
  players: number;
  maxPlayers: number;
  name: string;
  gameType: string;
  buildId: string;
  map: string;
  port: number;
}

export function encodeChunks(bodies: readonly Buffer[]): Buffer {
  return Buffer.concat(bodies.map((body) => writer().u32(body.length).bytes(body).finish()));
}

/** Chunks have no tags, so a client asks for one at a time. The payload is empty if the server left it out. */
export function decodeFirstChunk<Chunk>(
  payload: Buffer,
  read: (body: ByteReader) => Chunk,
  encoding?: string,
): Chunk | undefined {
  if (payload.length === 0) return undefined;
  const reader = new ByteReader(payload, 'big-endian');
  return read(new ByteReader(reader.bytes(reader.u32()), 'big-endian', 0, encoding));
}

export function encodeInfo(info: SqpInfo): Buffer {
  const body = writer().u16(info.players).u16(info.maxPlayers);
  for (const text of [info.name, info.gameType, info.buildId, info.map]) body.countedText(text);
  return body.u16(info.port).finish();
}

export function readInfo(body: ByteReader): SqpInfo {
  return {
    players: body.u16(),
    maxPlayers: body.u16(),
    name: body.countedText(),
    gameType: body.countedText(),
    buildId: body.countedText(),
    map: body.countedText(),
    port: body.u16(),
  };
}

export function encodeRules(rules: Record<string, string>, maxBytes: number): Buffer {
  const encodeRule = ([name, value]: [string, string]): Buffer =>
    writer().countedText(name).u8(TEXT).countedText(value).finish();
  return Buffer.concat(encodeWhileFitting(Object.entries(rules), maxBytes, encodeRule));
}

export function readRules(body: ByteReader): Record<string, string> {
  const rules: [string, string][] = [];
  while (body.remaining > 0) rules.push([body.countedText(), String(readValue(body, body.u8()))]);
  return Object.fromEntries(rules);
}

/** Players or teams, all with the fields of the first. SQP has no signed numbers: one below 0 is sent as 0. */
export function encodeRecords(records: readonly Record<string, string | number>[], maxBytes: number): Buffer {
  const fields = Object.entries(records[0] ?? {}).map(([name, value]) => ({
    name,
    isText: typeof value === 'string',
  }));
  const heading = writer().u8(fields.length);
  for (const {name, isText} of fields) heading.countedText(name).u8(isText ? TEXT : U32);
  const headingBytes = heading.finish();

  const rows = encodeWhileFitting(records, maxBytes - 2 - headingBytes.length, (record) => {
    const row = writer();
    for (const {name, isText} of fields) {
      if (isText) row.countedText(String(record[name]));
      else row.u32(Number(record[name]));
    }
    return row.finish();
  });
  const body = writer().u16(rows.length);
  return (rows.length > 0 ? body.bytes(headingBytes, ...rows) : body).finish();
}

export function readRecords(body: ByteReader): SqpRecord[] {
  const count = body.u16();
  if (count === 0) return [];
  const fields = Array.from({length: body.u8()}, () => ({name: body.countedText(), type: body.u8()}));
  if (fields.length === 0) throw malformed('it has records without fields');
  return Array.from({length: count}, () =>
    Object.fromEntries(fields.map(({name, type}) => [name, readValue(body, type)])),
  );
}

export function encodeMetrics(metrics: readonly number[]): Buffer {
  const sent = metrics.slice(0, MAX_METRICS);
  return sent.reduce((body, value) => body.f32(value), writer().u8(sent.length)).finish();
}

export function readMetrics(body: ByteReader): number[] {
  return Array.from({length: body.u8()}, () => body.f32());
}

function readValue(body: ByteReader, code: number): SqpValue {
  const type = VALUE_TYPES[code];
  if (!type) throw malformed(`it has a value of the unknown type ${code}`);
  return body[type]();
}

function writer(): ByteWriter {
  return new ByteWriter('big-endian');
}
