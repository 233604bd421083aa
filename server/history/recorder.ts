import {FAMILIES} from '../checker/cut-off.ts';
import type {Session, Transaction} from '../database/session.ts';
import {findCheckers} from '../registry/checkers.ts';
import {Members} from '../registry/members.ts';
import {lockState, onlyState, selectState, type State} from '../registry/state.ts';
import {
  deleteOldReadings,
  HOUR_MS,
  lastSampleMs,
  readHour,
  SAMPLE_MS,
  startOfStep,
  writeReadings,
} from './readings.ts';
import {type Gone, REMEMBER_DEPARTED_MS, takeSample} from './sample.ts';
import {readSurvey} from './survey.ts';

export const RECORD_INTERVAL_MS = 10_000;
/** An API that takes heartbeats says so several times within this. */
const HEARD_WITHIN_MS = 10_000;
const MAX_DELETED_AT_ONCE = 20_000;

/** How many servers that have left are remembered. These limits are what bounds the storage. */
const LIMITS = {
  /** There are at most this many more slots than servers have been listed at once. */
  spareSlots: 5000,
  /** Servers that came and went between two samples have no slot, and only the latest are remembered. */
  maxUnsampled: 2000,
};

/** Samples every server once in five minutes. Any number of recorders can share a database: the first one does it. */
export class Recorder {
  readonly #session: Session;
  readonly #timeoutMs: number;
  readonly #limits: typeof LIMITS;

  constructor(session: Session, timeoutMs: number, limits = LIMITS) {
    this.#session = session;
    this.#timeoutMs = timeoutMs;
    this.#limits = limits;
  }

  /** Does whatever is due. An API calls this every `RECORD_INTERVAL_MS`. */
  async turn(): Promise<void> {
    await this.#forgetUnsampled();
    await this.#sampleIfDue();
  }

  async #forgetUnsampled(): Promise<void> {
    const surplus = await this.#session.query<Pick<Gone, 'id' | 'goneMs'>>(
      `SELECT id, goneMs FROM muster_departures WHERE id NOT IN (SELECT id FROM muster_slots)
       ORDER BY goneMs DESC LIMIT ? OFFSET ?`,
      MAX_DELETED_AT_ONCE,
      this.#limits.maxUnsampled,
    );
    if (surplus.length > 0) await this.#underLock((transaction) => deleteDepartures(transaction, surplus));
  }

  async #sampleIfDue(): Promise<void> {
    const due = await this.#session.snapshot(async (transaction) => {
      const state = onlyState(await transaction.read(selectState(transaction.driver)));
      const startMs = startOfStep(state.nowMs, SAMPLE_MS);
      const lastMs = await lastSampleMs(transaction, state.nowMs);
      if (lastMs === startMs || !this.#hasBeenListening(state)) return undefined;
      const survey = await readSurvey(transaction);
      const hourMs = startOfStep(lastMs ?? startMs, HOUR_MS);
      const isHourOver = startMs >= hourMs + HOUR_MS;
      const hour = isHourOver ? await readHour(transaction, hourMs, survey.slots) : undefined;
      return {...survey, startMs, lastMs, hourMs, hour};
    });
    if (!due) return;

    const {able} = await findCheckers(new Members(this.#session));
    const checked = FAMILIES.filter((family) => able[family].length > 0);
    const {readings, changedSlots, forgotten} = takeSample({...due, checked}, this.#limits.spareSlots);
    const isForgotten = new Set(forgotten);
    const outdated = [...due.departures.values()].filter(
      ({id, goneMs}) =>
        due.listed.has(id) || isForgotten.has(id) || due.startMs - goneMs >= REMEMBER_DEPARTED_MS,
    );
    const wasFirst = await this.#underLock(async (transaction, {nowMs}) => {
      if ((await lastSampleMs(transaction, nowMs)) !== due.lastMs) return false;
      if (due.hour) writeReadings(transaction, HOUR_MS, due.hourMs, due.hour);
      writeReadings(transaction, SAMPLE_MS, due.startMs, readings);
      if (forgotten.length > 0) transaction.write('DELETE FROM muster_slots WHERE id IN (?)', forgotten);
      const columns = ['slot', 'sinceMs', 'arrivedMs', 'listedMs'] as const;
      const rows = changedSlots.map((slot) => [slot.id, ...columns.map((column) => slot[column])]);
      transaction.upsert('muster_slots', ['id'], columns, rows);
      deleteDepartures(transaction, outdated);
      return true;
    });
    if (wasFirst && due.hour) await deleteOldReadings(this.#session, due.startMs);
  }

  /** After an outage, servers get one timeout to post again before their absence counts. */
  #hasBeenListening({nowMs, heardMs, hearingSinceMs}: State): boolean {
    return Math.abs(nowMs - heardMs) < HEARD_WITHIN_MS && nowMs - hearingSinceMs >= this.#timeoutMs;
  }

  #underLock<Result>(
    work: (transaction: Transaction, state: State) => Promise<Result> | Result,
  ): Promise<Result> {
    return this.#session.transaction(async (transaction) =>
      work(transaction, onlyState(await transaction.read(lockState(transaction.driver)))),
    );
  }
}

/** A server may have left again since these departures were read, and that later one is kept. */
function deleteDepartures(transaction: Transaction, departures: Pick<Gone, 'id' | 'goneMs'>[]): void {
  if (departures.length === 0) return;
  transaction.write(
    'DELETE FROM muster_departures WHERE id IN (?) AND goneMs <= ?',
    departures.map(({id}) => id),
    departures.reduce((latestMs, {goneMs}) => Math.max(latestMs, goneMs), 0),
  );
}
