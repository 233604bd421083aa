import {existsSync} from 'node:fs';
import {MusterError} from '../../../common/errors.ts';
import type {Settings} from '../../../server/settings/definitions.ts';
import {loadSettings, settingsPath, type SettingsSource} from '../../../server/settings/load.ts';
import {checkDatabase} from './database.ts';
import {checkFiles} from './files.ts';
import {failed, type Finding, ok, warning} from './finding.ts';
import {checkPublicUrl} from './public-url.ts';
import {checkRoles} from './roles.ts';

/** Checks a master from its settings outwards, so that the first failure is the likeliest cause. Changes nothing. */
export async function examine(source: SettingsSource): Promise<Finding[]> {
  let settings: Settings;
  try {
    settings = loadSettings(source);
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    return [
      failed(
        'settings',
        error.message,
        'Correct that, and run this again: every other check needs the settings.',
      ),
    ];
  }
  const config = settingsPath(source);
  const files = await checkFiles(settings, config);
  const [database, facts] = await checkDatabase(settings, config);
  const outer = await Promise.all([checkRoles(settings, facts), checkPublicUrl(settings, facts?.epoch)]);
  return [judgeSettings(settings, config), ...files, database, ...outer.flat()];
}

function judgeSettings({server}: Settings, config: string): Finding {
  if (server.trustedProxies.some(([, bits]) => bits === 0)) {
    const message = '[SERVER] trustedProxies holds every address, so whoever reaches the API can claim any';
    return warning('settings', message, 'Name only the addresses from which nginx connects.');
  }
  if (server.allowPrivateIPs) {
    const message = '[SERVER] allowPrivateIPs is on, so the checker may send packets into private networks';
    return warning('settings', message, 'Turn it off on a master that the public can reach.');
  }
  if (existsSync(config)) return ok('settings', config);
  return warning(
    'settings',
    `there is no ${config}, so the defaults apply`,
    'If the master has a file, pass --config.',
  );
}
