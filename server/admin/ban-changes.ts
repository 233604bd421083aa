import {isObject} from '../../common/is-object.ts';
import {type AuditEntry, MAX_REASON_LENGTH} from '../../protocol/admin.ts';
import {formatTime} from '../../protocol/list.ts';
import {Refusal} from '../../protocol/reply.ts';
import {countCodePoints, harmless} from '../../protocol/text.ts';
import {bansEveryone} from '../access/ban-targets.ts';
import {type Ban, isInForce, readBan} from '../access/bans.ts';
import {type BanRow, decodeBan, SELECT_BANS} from '../access/stored-bans.ts';
import type {Session} from '../database/session.ts';
import {type Actor, audited} from './audit.ts';

/** Every API reads all of them again after each change. */
const MAX_STORED_BANS = 50_000;
const NAMES_IN_AUDIT = 3;
export const NO_SUCH_BAN = new Refusal(
  'not_found',
  'There is no such ban. It may have ended or been lifted.',
);

/** Reads the body of a moderator's request, as an item of `bans.json` is read. Throws a `Refusal`. */
export function readRequestedBan(json: unknown): Ban {
  const invalid = (problem: string): Refusal => new Refusal('invalid_field', `The ban ${problem}.`);
  const ban = isObject(json) ? readBan(json) : 'must be an object with target, reason and until';
  if (typeof ban === 'string') throw invalid(ban);
  if (bansEveryone(ban.target)) throw invalid('would cover every address, which only the operator may ban');
  if (!isInForce(ban)) throw invalid('has an until that is not in the future');
  if (countCodePoints(ban.reason ?? '') > MAX_REASON_LENGTH)
    throw invalid(`has a reason of more than ${MAX_REASON_LENGTH} characters`);
  return {
    target: ban.target,
    reason: ban.reason && harmless(ban.reason.replace(/\s+/g, ' ')),
    until: ban.until && formatTime(Date.parse(ban.until)),
  };
}

/** A second ban of one target replaces the first. The ban's ID is that of its entry in the audit log. */
export function storeBan(session: Session, actor: Actor, ban: Ban, hitNames: string[]): Promise<AuditEntry> {
  const {target, reason = '', until} = ban;
  return audited(session, actor, async (transaction, id, nowMs) => {
    transaction.write('DELETE FROM muster_bans WHERE target = ? OR untilMs BETWEEN 1 AND ?', target, nowMs);
    const [stored] = await transaction.read<{total: number}>('SELECT COUNT(*) AS total FROM muster_bans');
    if ((stored?.total ?? 0) >= MAX_STORED_BANS)
      throw new Refusal('list_full', `There are ${MAX_STORED_BANS} bans already. Lift one first.`);
    transaction.write('INSERT INTO muster_bans (id, target, reason, untilMs, moderator, addedMs) VALUES ?', [
      [id, target, reason, until ? Date.parse(until) : 0, actor.moderator ?? '', nowMs],
    ]);
    return {action: 'ban', ...ban, hits: hitNames.length, names: hitNames.slice(0, NAMES_IN_AUDIT)};
  });
}

export function liftBan(session: Session, actor: Actor, id: number): Promise<AuditEntry> {
  return audited(session, actor, async (transaction) => {
    const [row] = await transaction.read<BanRow>(`${SELECT_BANS} WHERE id = ?`, id);
    if (!row) throw NO_SUCH_BAN;
    transaction.write('DELETE FROM muster_bans WHERE id = ?', id);
    const {target, reason, until} = decodeBan(row);
    return {action: 'lift', target, reason, until};
  });
}
