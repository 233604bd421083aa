import type {Statement} from '../database/driver.ts';
import {ASSURED_BYTES} from '../model/entry-size.ts';
import {afterUnwatchedTime} from '../model/lifecycle.ts';
import type {Edit} from './edit.ts';
import {IS_TRACKED} from './rows.ts';

const KEEP_FEED_MS = 2 * 60_000;

/** How often an API looks for overdue servers, which also records that it is there to take heartbeats. */
export function sweepIntervalMs(timeoutMs: number): number {
  return Math.min(3000, Math.max(200, timeoutMs / 20));
}

/** The condition for servers whose time may be up. It scans the table, so it is used before the lock is taken. */
export function mayBeOverdue(nowMs: number, timeoutMs: number): Statement {
  const condition = `postedMs <= ? AND (status = 'offline' OR postedMs + keptByAnswersMs <= ?) AND NOT (${IS_TRACKED})`;
  return [condition, nowMs - timeoutMs, nowMs];
}

/** Records that an API is taking heartbeats. After a break in that, no server expires for one full timeout. */
export async function noteListening(edit: Edit, mayHaveMissedHeartbeats: boolean): Promise<void> {
  const {state, transaction} = edit;
  const {nowMs, timeoutMs} = edit.now;
  const gapMs = nowMs - state.heardMs;
  state.heardMs = nowMs;
  if (!mayHaveMissedHeartbeats && Math.abs(gapMs) < 1000 + 2 * sweepIntervalMs(timeoutMs)) return;
  state.hearingSinceMs = nowMs;
  // Shorter gaps are lost in the ten minutes and the day for which answers count.
  const kept = Math.abs(gapMs) > timeoutMs ? await edit.load('keptByAnswersMs > 0') : [];
  for (const endpoint of kept) edit.apply(endpoint, (server) => afterUnwatchedTime(server, gapMs));
  // If the clock went back, as it can after a database failover, dead servers would stay until it caught up.
  transaction.write('UPDATE muster_last_posts SET postedMs = ? WHERE postedMs > ?', nowMs, nowMs);
  // Rows may have been deleted by hand during the break, so they are counted again.
  const [counted] = await transaction.read<{total: number}>('SELECT COUNT(*) AS total FROM muster_servers');
  state.serverCount = counted?.total ?? 0;
  const sql = `SELECT SUM(listedBytes - ${ASSURED_BYTES}) AS bytes FROM muster_servers WHERE listedBytes > ${ASSURED_BYTES}`;
  const [summed] = await transaction.read<{bytes: number | string | null}>(sql);
  state.extraBytes = Number(summed?.bytes ?? 0);
}

/** Whether the master has been listening long enough to hold a server's silence against it. */
export function mayExpire({state, now}: Edit): boolean {
  return now.nowMs - state.hearingSinceMs >= now.timeoutMs;
}

export async function trimFeed({transaction, state, now}: Edit): Promise<void> {
  const sql = 'SELECT step FROM muster_feed WHERE ABS(stepMs - ?) < ? ORDER BY step LIMIT 1';
  const [oldestKept] = await transaction.read<{step: number}>(sql, now.nowMs, KEEP_FEED_MS);
  transaction.write('DELETE FROM muster_feed WHERE step < ?', oldestKept?.step ?? state.step + 1);
}
