import type {Scalar, Statement} from '../database/driver.ts';
import type {Edit} from './edit.ts';

const MAX_EVENT_STAY_MS = 24 * 60 * 60_000;
/** How long the checker keeps asking a server that has no next heartbeat to bring it back. */
const HIDDEN_STAY_MS = 10 * 60_000;
const FEED_STAY_MS = 2 * 60_000;

const OVERDUE = `seenMs <= ? AND (
  lifetime = 'timed' OR lifetime = 'stopped'
  OR (lifetime = 'event' AND seenMs <= ?)
  OR (status = 'offline' AND hiddenMs <= ?))`;

function overdueValues(nowMs: number, timeoutMs: number): Scalar[] {
  return [nowMs - timeoutMs, nowMs - MAX_EVENT_STAY_MS, nowMs - HIDDEN_STAY_MS];
}

/** How often an API looks for overdue servers, and thereby shows that it is there to hear heartbeats. */
export function sweepIntervalMs(timeoutMs: number): number {
  return Math.min(3000, Math.max(200, timeoutMs / 20));
}

/** A scan of the whole table, which is why it runs before the lock is taken. */
export function selectOverdue(nowMs: number, timeoutMs: number): Statement {
  return [`SELECT endpoint FROM muster_servers WHERE ${OVERDUE}`, ...overdueValues(nowMs, timeoutMs)];
}

/** Records that this API hears heartbeats. After any deafness, the wait for a full timeout starts anew. */
export async function noteHearing(edit: Edit, timeoutMs: number, wasDeaf: boolean): Promise<void> {
  const {state, transaction} = edit;
  const silenceMs = Math.abs(state.nowMs - state.heardMs);
  state.heardMs = state.nowMs;
  transaction.write('DELETE FROM muster_feed WHERE step < ?', await oldestStepToKeep(edit));
  if (!wasDeaf && silenceMs < 1000 + 2 * sweepIntervalMs(timeoutMs)) return;
  state.hearingSinceMs = state.nowMs;
  // A new writer node's clock may be behind the last one's, and the dead would stay until it caught up.
  transaction.write('UPDATE muster_servers SET seenMs = ? WHERE seenMs > ?', state.nowMs, state.nowMs);
  // Someone may have deleted rows by hand meanwhile.
  const [counted] = await transaction.read<{total: number}>('SELECT COUNT(*) AS total FROM muster_servers');
  state.serverCount = counted?.total ?? 0;
}

/** Whether the master has been listening long enough to hold anyone's silence against them. */
function mayExpire({state}: Edit, timeoutMs: number): boolean {
  return state.nowMs - state.hearingSinceMs >= timeoutMs;
}

/** Takes those of the loaded `candidates` off the list that are still overdue. */
export async function expire(edit: Edit, candidates: string[], timeoutMs: number): Promise<void> {
  if (!mayExpire(edit, timeoutMs)) return;
  const {nowMs} = edit.state;
  const [sql, ...values] = selectOverdue(nowMs, timeoutMs);
  const overdue = await edit.transaction.read<{endpoint: string}>(
    `${sql} AND endpoint IN (?)`,
    ...values,
    candidates,
  );
  for (const {endpoint} of overdue) {
    const row = edit.get(endpoint);
    const mayReturn =
      row?.lifetime === 'copy' || (row?.lifetime === 'event' && nowMs - row.seenMs < MAX_EVENT_STAY_MS);
    if (mayReturn && row.hiddenMs === 0) edit.put({...row, hiddenMs: nowMs});
    else edit.remove(endpoint);
  }
}

async function oldestStepToKeep(edit: Edit): Promise<number> {
  const sql = 'SELECT step FROM muster_feed WHERE ABS(stepMs - ?) < ? ORDER BY step LIMIT 1';
  const [oldest] = await edit.transaction.read<{step: number}>(sql, edit.state.nowMs, FEED_STAY_MS);
  return oldest?.step ?? edit.step;
}
