import {formatTime} from '../protocol/list.ts';
import {quote} from '../protocol/text.ts';
import {addModerator, readModerators, removeModerator} from '../server/admin/moderators.ts';
import type {SettingsSource} from '../server/settings/load.ts';
import {withDatabase} from './operator/database.ts';
import {printJson} from './print-json.ts';
import {formatTable} from './table.ts';

/** The token alone goes to standard output, so that a script can capture it. */
export async function addAdmin(written: string, source: SettingsSource): Promise<void> {
  const name = written.trim();
  console.log(await withDatabase(source, (session) => addModerator(session, name)));
  console.error(`${quote(name)} can sign in at /admin/ with this token. It cannot be shown again.`);
}

export async function removeAdmin(written: string, source: SettingsSource): Promise<void> {
  const name = written.trim();
  await withDatabase(source, (session) => removeModerator(session, name));
  console.error(`${quote(name)} is no longer a moderator. Their bans stay in force.`);
}

export async function listAdmins({json, ...source}: SettingsSource & {json?: boolean}): Promise<void> {
  const moderators = await withDatabase(source, readModerators);
  const rows = moderators.map(({name, addedMs}) => ({name, addedAt: formatTime(addedMs)}));
  if (json) return printJson(rows);
  if (rows.length === 0) return console.error('There are no moderators, so /admin/ is closed.');
  const cells = rows.map(({name, addedAt}) => [name, addedAt]);
  console.log(formatTable([{title: 'NAME', maxWidth: Infinity}, {title: 'ADDED'}], cells));
}
