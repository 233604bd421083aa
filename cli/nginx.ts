import {renderSite, siteWarning} from '../server/nginx/site.ts';
import {loadSettings, type SettingsSource} from '../server/settings/load.ts';

export function printSite({listen, ...source}: SettingsSource & {listen?: string}): void {
  const env = listen === undefined ? process.env : {...process.env, MUSTER_NGINX_LISTEN: listen};
  const settings = loadSettings({...source, env});
  process.stdout.write(renderSite(settings));
  const warning = siteWarning(settings);
  if (warning) console.error(warning);
}
