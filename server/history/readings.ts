// How readings are stored. Each server has a numbered slot, and one row holds the readings of a block of slots for one
// step of time. So a sample of 10,000 servers appends 79 rows, and no row is ever rewritten.
import type {Session, Transaction} from '../database/session.ts';

export const SAMPLE_MS = 5 * 60_000;
export const HOUR_MS = 60 * 60_000;
export const DAY_MS = 24 * HOUR_MS;
export const MONTH_MS = 30 * DAY_MS;

const SLOTS_PER_BLOCK = 128;
/** Three bytes make exactly four characters of Base64, so that SQL can cut one reading out of a row. */
const READING_BYTES = 3;
const READING_CHARACTERS = 4;
const BLOCK_BYTES = SLOTS_PER_BLOCK * READING_BYTES;
/** After a long outage there is much to delete, and each transaction must end within the database's timeout. */
const BLOCKS_PER_DELETE = 8;

/** What the samples of one step showed of one server. */
export interface Reading {
  /** In how many samples the master could see the server, and in how many of those it was online. */
  watched: number;
  online: number;
  peakPlayers: number;
}

export interface TimedReading extends Reading {
  startMs: number;
}

/** A server's place in the rows. Readings from before `sinceMs` are those of the slot's earlier owners. */
export interface SlotUse {
  slot: number;
  sinceMs: number;
}

export function startOfStep(ms: number, stepMs: number): number {
  return ms - (ms % stepMs);
}

export function combine(readings: Reading[]): Reading {
  const sum = {watched: 0, online: 0, peakPlayers: 0};
  for (const {watched, online, peakPlayers} of readings) {
    sum.watched += watched;
    sum.online += online;
    sum.peakPlayers = Math.max(sum.peakPlayers, peakPlayers);
  }
  return sum;
}

/** Every sample writes the first block, so its rows show which samples have been taken. */
export async function lastSampleMs(transaction: Transaction, nowMs: number): Promise<number | undefined> {
  const sql =
    'SELECT MAX(startMs) AS ms FROM muster_readings WHERE block = 0 AND stepMs = ? AND startMs <= ?';
  const [last] = await transaction.read<{ms: number | null}>(sql, SAMPLE_MS, nowMs);
  return last?.ms ?? undefined;
}

export function writeReadings(
  transaction: Transaction,
  stepMs: number,
  startMs: number,
  bySlot: Map<number, Reading>,
): void {
  const blocks = new Map([[0, Buffer.alloc(BLOCK_BYTES)]]);
  for (const [slot, {watched, online, peakPlayers}] of bySlot) {
    const bytes = blocks.get(blockOf(slot)) ?? Buffer.alloc(BLOCK_BYTES);
    blocks.set(blockOf(slot), bytes);
    bytes.writeUInt16BE(peakPlayers, offsetOf(slot));
    bytes.writeUInt8((watched << 4) | online, offsetOf(slot) + 2);
  }
  const rows = [...blocks].map(([block, bytes]) => [block, stepMs, startMs, bytes.toString('base64')]);
  // A step has rows already only if the clock went back.
  transaction.upsert('muster_readings', ['block', 'stepMs', 'startMs'], ['readings'], rows);
}

/** Combines the samples of one hour, for each of these slots. */
export async function readHour(
  transaction: Transaction,
  startMs: number,
  slots: SlotUse[],
): Promise<Map<number, Reading>> {
  const bySlot = new Map<number, Reading>();
  for (const [block, inBlock] of Map.groupBy(slots, ({slot}) => blockOf(slot))) {
    const rows = await transaction.read<{startMs: number; readings: string}>(
      'SELECT startMs, readings FROM muster_readings WHERE block = ? AND stepMs = ? AND startMs >= ? AND startMs < ?',
      block,
      SAMPLE_MS,
      startMs,
      startMs + HOUR_MS,
    );
    const samples = rows.map((row) => ({...row, bytes: Buffer.from(row.readings, 'base64')}));
    for (const {slot, sinceMs} of inBlock) {
      const own = samples.filter((sample) => sample.startMs >= sinceMs);
      bySlot.set(slot, combine(own.map(({bytes}) => decode(bytes, offsetOf(slot)))));
    }
  }
  return bySlot;
}

/** One server's readings of this step that end after `afterMs`, oldest first. */
export async function readSlot(
  transaction: Transaction,
  {slot, sinceMs}: SlotUse,
  stepMs: number,
  [afterMs, nowMs]: [number, number],
): Promise<TimedReading[]> {
  const rows = await transaction.read<{startMs: number; reading: string}>(
    `SELECT startMs, SUBSTR(readings, ?, ${READING_CHARACTERS}) AS reading FROM muster_readings
     WHERE block = ? AND stepMs = ? AND startMs > ? AND startMs <= ? ORDER BY startMs`,
    1 + (slot % SLOTS_PER_BLOCK) * READING_CHARACTERS,
    blockOf(slot),
    stepMs,
    Math.max(afterMs, sinceMs) - stepMs,
    nowMs,
  );
  return rows.map(({startMs, reading}) => ({startMs, ...decode(Buffer.from(reading, 'base64'), 0)}));
}

/** Samples are kept for a day, and hours for a month. Rows from the future were left by a clock that was wrong. */
export async function deleteOldReadings(session: Session, nowMs: number): Promise<void> {
  const [last] = await session.query<{block: number | null}>(
    'SELECT MAX(block) AS block FROM muster_readings',
  );
  const sql =
    'DELETE FROM muster_readings WHERE block IN (?) AND stepMs = ? AND (startMs < ? OR startMs > ?)';
  for (let first = 0; first <= (last?.block ?? 0); first += BLOCKS_PER_DELETE) {
    const blocks = Array.from({length: BLOCKS_PER_DELETE}, (_, index) => first + index);
    await session.transaction((transaction) => {
      transaction.write(sql, blocks, SAMPLE_MS, nowMs - DAY_MS, nowMs + HOUR_MS);
      transaction.write(sql, blocks, HOUR_MS, nowMs - MONTH_MS, nowMs + HOUR_MS);
    });
  }
}

function decode(bytes: Buffer, offset: number): Reading {
  const counts = bytes.readUInt8(offset + 2);
  return {watched: counts >> 4, online: counts & 0xf, peakPlayers: bytes.readUInt16BE(offset)};
}

function blockOf(slot: number): number {
  return Math.floor(slot / SLOTS_PER_BLOCK);
}

function offsetOf(slot: number): number {
  return (slot % SLOTS_PER_BLOCK) * READING_BYTES;
}
