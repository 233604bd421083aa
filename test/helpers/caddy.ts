import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {findProgram} from '../../scripts/find-program.js';
import {start} from './process.ts';
import {scratchDirectory} from './scratch.ts';

/** A private Caddy on loopback with the given sites. It asks for no certificate and opens no admin port. */
export async function runCaddy(t, sites) {
  const folder = scratchDirectory();
  const config = join(folder, 'Caddyfile');
  writeFileSync(config, `{\nadmin off\nauto_https off\ndefault_bind 127.0.0.1\n}\n${sites}`);
  const env = {XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder};
  const caddy = start(t, findProgram('caddy'), ['run', '--config', config], {env});
  await caddy.printed(/serving initial configuration/);
  return caddy;
}
