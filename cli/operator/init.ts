import {lstatSync, mkdirSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {messageOf, MusterError} from '../../common/errors.ts';
import {harmless, quote} from '../../protocol/text.ts';
import {BANS_FILE} from '../../server/access/bans.ts';
import {WHITELIST_FILE} from '../../server/access/whitelist.ts';
import {embeddedStorePath} from '../../server/database/choose-driver.ts';
import {renderSite} from '../../server/nginx/site.ts';
import {ROLES} from '../../server/roles/role.ts';
import {loadSettings, SETTINGS_FILE} from '../../server/settings/load.ts';
import {renderSettings} from '../../server/settings/template.ts';
import {readTextFile} from '../../server/text-file.ts';
import {editFile} from './edit-file.ts';
import {shellWord} from './shell-word.ts';
import {renderUnit, runtimeDirectoryOf, type Service, unitName, userOfUnits} from './units.ts';

const NGINX_SITE_FILE = 'nginx-site.conf';
const LIST_DIRECTORY = process.platform === 'linux' ? '/run/muster' : 'data/www';

export interface InitOptions {
  user?: string;
  force?: boolean;
}

/** `outdated` means that the file was kept although it differs from what the settings would generate. */
export type FileOutcome = 'wrote' | 'replaced' | 'kept' | 'outdated';

/** Writes the files of a master's folder, and calls `report` with the outcome for each. */
export async function writeHome(
  folder: string,
  {user: givenUser, force = false}: InitOptions,
  report: (path: string, outcome: FileOutcome) => void,
): Promise<Service> {
  const home = resolve(folder);
  if (harmless(home) !== home || home.includes('$'))
    throw new MusterError(
      'bad_folder',
      `${quote(home)} holds a control character or a $, which nginx cannot take`,
    );
  const user = givenUser ?? userOfUnits(home) ?? 'muster';
  if (!/^[a-z_][\w-]{0,30}$/i.test(user))
    throw new MusterError('bad_user', `--user must be a name such as muster, not ${quote(user)}`);
  makeFolder(dirname(embeddedStorePath(home)));

  async function create(name: string, mode: number, text: string): Promise<void> {
    const path = join(home, name);
    if (lstatSync(path, {throwIfNoEntry: false})) return report(path, 'kept');
    await editFile(path, {mode}, () => readTextFile(path) ?? text);
    report(path, 'wrote');
  }

  async function generate(name: string, text: string): Promise<void> {
    const path = join(home, name);
    const previous = readTextFile(path);
    if (previous === undefined) return create(name, 0o644, text);
    if (previous === text || !force) return report(path, previous === text ? 'kept' : 'outdated');
    await editFile(path, {mode: 0o644}, () => text);
    report(path, 'replaced');
  }

  await create(SETTINGS_FILE, 0o600, renderSettings({'[PUBLISHER] directory': LIST_DIRECTORY}));
  await create(WHITELIST_FILE, 0o600, '[]\n');
  await create(BANS_FILE, 0o644, '[]\n');
  const config = join(home, SETTINGS_FILE);
  // The environment is left out, because the systemd services will not see this shell's variables.
  const service = {user, config, settings: loadSettings({config, env: {}})};
  await generate(NGINX_SITE_FILE, renderSite(service.settings));
  for (const role of ROLES) await generate(unitName(role), renderUnit(role, service));
  return service;
}

/** The instructions for the steps that the operator has to take after `writeHome`. */
export function remainingSteps({user, config, settings}: Service): string {
  const {home, publisher} = settings;
  const inHome = (name: string): string => shellWord(join(home, name));
  const owned = [config, join(home, WHITELIST_FILE), dirname(embeddedStorePath(home))].map(shellWord);
  const listFolder = runtimeDirectoryOf(publisher.directory)
    ? ''
    : `\n     install -d -m 755 -o ${user} ${shellWord(publisher.directory)}`;
  return `Remaining steps, as root:
1. Make the user, unless it exists, and give it its files:
     useradd --system --shell /usr/sbin/nologin ${user}
     chown ${user}: ${owned.join(' ')}${listFolder}
2. In ${config}, set [SERVER] publicUrl, [DATABASE] url and [NGINX] certificate. Then:
     muster init ${shellWord(home)}${user === 'muster' ? '' : ` --user ${user}`} --force
3. Start the services, or restart them if they already run:
     cp ${ROLES.map((role) => inHome(unitName(role))).join(' ')} /etc/systemd/system/
     systemctl daemon-reload
     systemctl enable --now ${ROLES.map(unitName).join(' ')}
4. Add the site to nginx:
     cp ${inHome(NGINX_SITE_FILE)} /etc/nginx/conf.d/muster.conf
     nginx -t && systemctl reload nginx
5. Check it all:
     muster doctor --config ${shellWord(config)}`;
}

function makeFolder(path: string): void {
  // Under a strict umask, the service's user could not enter a folder of root's.
  const umask = process.umask(0o022);
  try {
    mkdirSync(path, {recursive: true});
  } catch (cause) {
    throw new MusterError('bad_folder', `cannot make ${path}: ${messageOf(cause)}`, {cause});
  } finally {
    process.umask(umask);
  }
}
