import {randomBytes} from 'node:crypto';
import type {Driver} from '../database/driver.ts';

/** The row of `muster_state`, and the database's time when it was read. */
export interface State {
  epoch: string;
  revision: number;
  step: number;
  stepMs: number;
  serverCount: number;
  extraBytes: number;
  hearingSinceMs: number;
  heardMs: number;
  /** A JSON array of URLs. */
  masters: string;
  vettedEpoch: string;
  salt: string;
  /** Only `server/admin/audit.ts` writes this, so it is not among `STATE_COLUMNS`. */
  moderationStamp: string;
  nowMs: number;
}

export const STATE_COLUMNS = [
  'epoch',
  'revision',
  'step',
  'stepMs',
  'serverCount',
  'extraBytes',
  'hearingSinceMs',
  'heardMs',
  'masters',
  'vettedEpoch',
  'salt',
] as const;

/** Every machine goes by the database's clock, so that their own clocks and time zones do not matter. */
export function selectState(driver: Driver): string {
  return `SELECT ${STATE_COLUMNS.join()}, moderationStamp, ${driver.nowMs} AS nowMs FROM muster_state WHERE one = 1`;
}

/** Reads the state and takes the one lock, with which every change begins. */
export function lockState(driver: Driver): string {
  return `${selectState(driver)} ${driver.forUpdate}`;
}

export function onlyState([state]: State[]): State {
  if (!state) throw new Error('the row of muster_state is gone');
  return state;
}

export function mastersOf(state: State): string[] {
  return JSON.parse(state.masters) as string[];
}

export function newEpoch(): string {
  return randomBytes(4).toString('hex');
}
