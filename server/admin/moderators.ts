import {hash, randomBytes} from 'node:crypto';
import {MusterError} from '../../common/errors.ts';
import {countCodePoints, hasVisibleText, quote, textProblem} from '../../protocol/text.ts';
import {fold} from '../../sdk/list/fold.ts';
import type {Session} from '../database/session.ts';
import {audited} from './audit.ts';

const MAX_NAME_LENGTH = 64;
const SELECT_MODERATORS = 'SELECT name, tokenHash, addedMs FROM muster_moderators ORDER BY name';

export interface Moderator {
  name: string;
  tokenHash: string;
  addedMs: number;
}

/** A token is 256 random bits, so a fast hash keeps it as safe as a slow one would. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}

export function readModerators(session: Session): Promise<Moderator[]> {
  return session.query(SELECT_MODERATORS);
}

/** Gives the new moderator's token, which cannot be read again. */
export async function addModerator(session: Session, name: string): Promise<string> {
  if (!hasVisibleText(name) || countCodePoints(name) > MAX_NAME_LENGTH || textProblem(name))
    throw new MusterError('bad_name', `a name is 1 to ${MAX_NAME_LENGTH} characters of plain text`);
  const token = `muster_${randomBytes(32).toString('hex')}`;
  await audited(session, {}, async (transaction, _id, nowMs) => {
    const namesake = named(await transaction.read(SELECT_MODERATORS), name);
    if (namesake)
      throw new MusterError(
        'bad_name',
        `${quote(namesake.name)} is a moderator already; for a new token, remove and add them`,
      );
    transaction.write('INSERT INTO muster_moderators (name, tokenHash, addedMs) VALUES ?', [
      [name, hashToken(token), nowMs],
    ]);
    return {action: 'add_moderator', target: name};
  });
  return token;
}

/** Their bans stay in force. */
export async function removeModerator(session: Session, name: string): Promise<void> {
  await audited(session, {}, async (transaction) => {
    const moderator = named(await transaction.read(SELECT_MODERATORS), name);
    if (!moderator)
      throw new MusterError('no_such_moderator', `${quote(name)} is no moderator; see muster admin list`);
    transaction.write('DELETE FROM muster_moderators WHERE tokenHash = ?', moderator.tokenHash);
    return {action: 'remove_moderator', target: moderator.name};
  });
}

function named(moderators: Moderator[], name: string): Moderator | undefined {
  return moderators.find((moderator) => fold(moderator.name) === fold(name));
}
