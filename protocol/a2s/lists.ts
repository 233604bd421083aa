import {codeOf} from '../../common/errors.ts';
import {ByteReader, ByteWriter, encodeWhileFitting} from '../bytes.ts';
import {asNumber} from '../server-info.ts';
import {BODY_OFFSET, REPLY, startMessage} from './messages.ts';
import {MAX_SENT_MESSAGE_BYTES} from './split.ts';

interface A2sPlayer {
  name: string;
  score: number;
  durationSeconds: number;
  /** Only in The Ship, like `money`. */
  deaths?: number;
  money?: number;
}

export type A2sRule = [name: string, value: string];

export interface A2sList<Entry> {
  entries: Entry[];
  /** The data ended before its count was reached. */
  isCutShort: boolean;
}

const MAX_PLAYERS = 255;
const SHIP_RECORD_BYTES = 8;

/** Leaves out whole players from the end of a list that is too long. */
export function encodePlayers(players: readonly A2sPlayer[], isTheShip = false): Buffer {
  const room = MAX_SENT_MESSAGE_BYTES - BODY_OFFSET - 1 - (isTheShip ? MAX_PLAYERS * SHIP_RECORD_BYTES : 0);
  const records = encodeWhileFitting(players.slice(0, MAX_PLAYERS), room, (player, index) =>
    record().u8(index).terminatedText(player.name).i32(player.score).f32(player.durationSeconds).finish(),
  );
  const writer = startMessage(REPLY.players).u8(records.length);
  writer.bytes(...records);
  if (isTheShip) {
    for (const {deaths = 0, money = 0} of players.slice(0, records.length)) writer.i32(deaths).i32(money);
  }
  return writer.finish();
}

export function decodePlayers(message: Buffer, isTheShip = false, encoding?: string): A2sList<A2sPlayer> {
  const reader = new ByteReader(message, 'little-endian', BODY_OFFSET, encoding);
  const readPlayer = (): A2sPlayer => {
    // The index identifies nobody: most servers send 0 throughout.
    reader.u8();
    return {name: reader.terminatedText(), score: reader.i32(), durationSeconds: asNumber(reader.f32()) ?? 0};
  };
  const count = reader.u8();
  const list = readList(count, readPlayer);
  if (!isTheShip && !list.isCutShort && reader.remaining > 0) {
    // With over 255 players the count stops at 255, or wraps around. Any other surplus is padding.
    const {entries} = readList(Infinity, readPlayer);
    if (count === MAX_PLAYERS || entries.length > MAX_PLAYERS) list.entries = list.entries.concat(entries);
  }
  if (isTheShip && reader.remaining >= list.entries.length * SHIP_RECORD_BYTES) {
    for (const player of list.entries) Object.assign(player, {deaths: reader.i32(), money: reader.i32()});
  }
  return list;
}

/** Leaves out whole rules from the end of a list that is too long. */
export function encodeRules(rules: readonly A2sRule[]): Buffer {
  const records = encodeWhileFitting(rules, MAX_SENT_MESSAGE_BYTES - BODY_OFFSET - 2, ([name, value]) =>
    record().terminatedText(name).terminatedText(value).finish(),
  );
  return startMessage(REPLY.rules).u16(records.length).bytes(Buffer.concat(records)).finish();
}

export function decodeRules(message: Buffer, encoding?: string): A2sList<A2sRule> {
  const reader = new ByteReader(message, 'little-endian', BODY_OFFSET, encoding);
  return readList<A2sRule>(reader.u16(), () => [reader.terminatedText(), reader.terminatedText()]);
}

function record(): ByteWriter {
  return new ByteWriter('little-endian');
}

function readList<Entry>(count: number, readEntry: () => Entry): A2sList<Entry> {
  const entries: Entry[] = [];
  try {
    while (entries.length < count) entries.push(readEntry());
    return {entries, isCutShort: false};
  } catch (error) {
    if (codeOf(error) !== 'bad_reply') throw error;
    return {entries, isCutShort: true};
  }
}
