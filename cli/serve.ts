import {fileURLToPath} from 'node:url';
import {createLog} from '../server/log.ts';
import {ROLES} from '../server/roles/role.ts';
import {SupervisedRole} from '../server/roles/supervisor.ts';
import type {Settings} from '../server/settings/definitions.ts';
import {loadSettings, type SettingsSource} from '../server/settings/load.ts';
import {stopRequested} from './stop-requested.ts';

export async function serve(source: SettingsSource): Promise<void> {
  const settings = loadSettings(source);
  const stopping = stopRequested();
  const log = createLog('serve');
  const script = fileURLToPath(new URL('main.js', import.meta.url));
  const flags = [
    '--supervised',
    ...(source.config ? ['--config', source.config] : []),
    ...(source.local ? ['--local'] : []),
  ];
  const roles = ROLES.map((role) => new SupervisedRole(role, [script, role, ...flags], log));
  try {
    const [url] = (await Promise.race([
      Promise.all(roles.map((role) => role.start())),
      stopping.then(() => []),
    ])) as string[];
    if (url !== undefined) console.log(welcome(url, settings));
    await stopping;
  } finally {
    await Promise.all(roles.map((role) => role.stop()));
  }
}

function welcome(url: string, {server}: Settings): string {
  const body = JSON.stringify({Port: 7777, Name: 'My first server', Map: 'docks', Event: 'mapLoad'});
  const curl = process.platform === 'win32' ? `curl.exe -d ${JSON.stringify(body)}` : `curl -d '${body}'`;
  // From a checkout the command is not on PATH.
  const muster = process.env.npm_lifecycle_event === 'start' ? 'npx muster' : 'muster';
  const demo = `${muster} demo${url === 'http://127.0.0.1:5001' ? '' : ` --master ${url}`}`;
  const next = server.allowPrivateIPs
    ? `Then fill the list with simulated servers:\n  ${demo}`
    : 'Only public addresses are listed. To try it from this machine, start with --local.';
  return `Muster is running.
  Server browser  ${url}/
  List            ${url}/list.json
  Heartbeats      ${url}/heartbeat
  Health          ${url}/health

List a first server:
  ${curl} "${url}/heartbeat?mend=1"
${next}
`;
}
