import {existsSync, statSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {messageOf} from '../../../common/errors.ts';
import {CHANGES_FOLDER, DETAILS_FOLDER} from '../../../protocol/published.ts';
import {BANS_FILE, isInForce, readBans} from '../../../server/access/bans.ts';
import {openCountries} from '../../../server/access/countries.ts';
import {readKeys, WHITELIST_FILE} from '../../../server/access/whitelist.ts';
import {embeddedStorePath} from '../../../server/database/choose-driver.ts';
import type {Settings} from '../../../server/settings/definitions.ts';
import {shellWord} from '../shell-word.ts';
import {failed, type Finding, ok, warning} from './finding.ts';

const REPAIR_FILE =
  'Repair the file. A running API keeps its last good content, but cannot start again with it.';

export async function checkFiles(settings: Settings, config: string): Promise<Finding[]> {
  const whitelist = join(settings.home, WHITELIST_FILE);
  const bans = join(settings.home, BANS_FILE);
  const {geoipFile} = settings.server;
  const findings = [
    await checkReadable('keys', REPAIR_FILE, () => `${readKeys(whitelist)?.length ?? 0} in ${whitelist}`),
    await checkReadable(
      'bans',
      REPAIR_FILE,
      () => `${readBans(bans).filter((ban) => isInForce(ban)).length} in force`,
    ),
  ];
  if (geoipFile !== null) {
    const remedy = 'Point [SERVER] geoipFile at an unpacked .mmdb file, or leave it empty.';
    findings.push(
      await checkReadable('countries', remedy, () => openCountries(geoipFile).then(() => geoipFile)),
    );
  }
  if (process.platform === 'win32') return findings;

  const hasSecret = Boolean(settings.database.url?.password) || settings.masters.key !== null;
  const faults = [
    // A group may read the settings: root often owns them, and the service only reads.
    ...checkMode(config, hasSecret ? 0o027 : 0o022, hasSecret ? '600' : 'go-w'),
    ...checkMode(whitelist, 0o077, '600'),
    ...checkMode(bans, 0o002, 'o-w'),
    // Whoever can write a folder can replace any file in it.
    ...trustedFolders(settings).flatMap((folder) => checkMode(folder, 0o002, 'o-w')),
  ];
  const modes =
    faults.length > 0 ? faults : [ok('file modes', 'other users can neither read secrets nor write')];
  return [...findings, ...modes, ...checkListFolder(settings.publisher.directory)];
}

async function checkReadable(
  check: string,
  remedy: string,
  describe: () => Promise<string> | string,
): Promise<Finding> {
  try {
    return ok(check, await describe());
  } catch (error) {
    const message = messageOf(error);
    return failed(
      check,
      message,
      message.includes('EACCES') ? "Give the file to the master's user, and run this as that user." : remedy,
    );
  }
}

function trustedFolders({home, publisher: {directory}}: Settings): string[] {
  const published = ['.', CHANGES_FOLDER, DETAILS_FOLDER].map((name) => join(directory, name));
  return [...new Set([home, dirname(embeddedStorePath(home)), ...published])];
}

function checkMode(path: string, forbidden: number, chmodMode: string): Finding[] {
  const mode = existsSync(path) ? statSync(path).mode & 0o1777 : 0;
  if ((mode & forbidden) === 0) return [];
  const message = `${path} has mode ${mode.toString(8)}, which is open to other users`;
  // A sticky folder, such as /tmp, is meant to be shared.
  const remedy =
    mode & 0o1000 ? 'Give the master a folder of its own.' : `Run: chmod ${chmodMode} ${shellWord(path)}`;
  return [failed('file modes', message, remedy)];
}

/** A missing folder is not reported here, because the check of the publisher covers it. */
function checkListFolder(directory: string): Finding[] {
  if (!existsSync(directory)) return [];
  for (let path = directory; path !== dirname(path); path = dirname(path)) {
    if ((statSync(path).mode & 0o001) !== 0) continue;
    const remedy = `Unless nginx's user gets in through the group, run: chmod o+x ${shellWord(path)}`;
    return [warning('list folder', `other users, such as nginx's, cannot enter ${path}`, remedy)];
  }
  return [ok('list folder', `nginx can enter ${directory}`)];
}
