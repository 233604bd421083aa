import {formatTime} from '../../protocol/list.ts';
import type {Session} from '../database/session.ts';
import type {Ban} from './bans.ts';

/** A moderator's ban, which the database holds. */
interface StoredBan extends Ban {
  id: number;
  moderator: string;
  addedAt: string;
}

/** A row of `muster_bans`. */
export interface BanRow {
  id: number;
  target: string;
  reason: string;
  untilMs: number;
  moderator: string;
  addedMs: number;
}

export const SELECT_BANS = 'SELECT id, target, reason, untilMs, moderator, addedMs FROM muster_bans';

/** Newest first. Some may have ended. */
export async function readStoredBans(session: Session): Promise<StoredBan[]> {
  return (await session.query<BanRow>(`${SELECT_BANS} ORDER BY id DESC`)).map(decodeBan);
}

export function decodeBan({id, target, reason, untilMs, moderator, addedMs}: BanRow): StoredBan {
  const until = untilMs === 0 ? undefined : formatTime(untilMs);
  return {id, target, reason: reason || undefined, until, moderator, addedAt: formatTime(addedMs)};
}
