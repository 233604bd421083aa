import {randomBytes} from 'node:crypto';
import {AUDIT_PAGE_SIZE, type AuditEntry} from '../../protocol/admin.ts';
import {formatTime} from '../../protocol/list.ts';
import type {Session, Transaction} from '../database/session.ts';
import {lockState, onlyState, type State} from '../registry/state.ts';

export const MAX_AUDIT_ENTRIES = 100_000;

/** Who acts. Both members are absent for the operator. */
export type Actor = Pick<AuditEntry, 'moderator' | 'address'>;
type AuditFacts = Omit<AuditEntry, 'id' | 'at' | keyof Actor>;

/** Makes a change under the database's one lock. `id` and `nowMs` are those of its entry in the log. */
type Change = (transaction: Transaction, id: number, nowMs: number) => Promise<AuditFacts> | AuditFacts;

/** Commits a change together with its entry in the audit log, so that neither exists without the other. */
export function audited(session: Session, actor: Actor, change: Change): Promise<AuditEntry> {
  return session.transaction(async (transaction) => {
    const [states, [last]] = await transaction.readAll<[State[], {id: number}[]]>(
      [lockState(session.driver)],
      ['SELECT id FROM muster_audit ORDER BY id DESC LIMIT 1'],
    );
    const {nowMs} = onlyState(states);
    const id = (last?.id ?? 0) + 1;
    const facts = {...actor, ...(await change(transaction, id, nowMs))};
    transaction.write('INSERT INTO muster_audit (id, atMs, facts) VALUES ?', [
      [id, nowMs, JSON.stringify(facts)],
    ]);
    transaction.write('DELETE FROM muster_audit WHERE id <= ?', id - MAX_AUDIT_ENTRIES);
    // The stamp is random, and not a counter, so that a restored backup cannot reach the same one with other bans.
    if (facts.action !== 'sign_in')
      transaction.write(
        'UPDATE muster_state SET moderationStamp = ? WHERE one = 1',
        randomBytes(8).toString('hex'),
      );
    return {id, at: formatTime(nowMs), ...facts};
  });
}

/** One page of the log, newest first. */
export async function readAudit(session: Session, beforeId = Number.MAX_SAFE_INTEGER): Promise<AuditEntry[]> {
  const rows = await session.query<{id: number; atMs: number; facts: string}>(
    `SELECT id, atMs, facts FROM muster_audit WHERE id < ? ORDER BY id DESC LIMIT ${AUDIT_PAGE_SIZE}`,
    beforeId,
  );
  return rows.map(({id, atMs, facts}) => ({
    id,
    at: formatTime(atMs),
    ...(JSON.parse(facts) as Actor & AuditFacts),
  }));
}
