import {renderSite} from '../nginx/site.ts';
import {loadSettings, type SettingsSource} from '../settings/load.ts';

export function printSite({listen, ...source}: SettingsSource & {listen?: string}): void {
  const env = listen === undefined ? process.env : {...process.env, MUSTER_NGINX_LISTEN: listen};
  process.stdout.write(renderSite(loadSettings({...source, env})));
}
