import {once} from 'node:events';
import {writeFileSync} from 'node:fs';
import {connect} from 'node:net';
import {join} from 'node:path';
import {findProgram} from '../../scripts/find-program.js';
import {runMuster, start} from './process.ts';
import {freePort, scratchDirectory} from './scratch.ts';
import {until} from './wait.ts';

const CONNECTIONS = 4096;

/** A private nginx with `site` in its http block, once it accepts connections at `port`. */
export async function runNginx(t, site, port, {workers = 1, connections = CONNECTIONS, env} = {}) {
  const folder = scratchDirectory();
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; worker_processes ${workers}; pid ${folder}/pid; error_log stderr;
     events { worker_connections ${connections}; }
     http { access_log off; ${temporaryPaths.join(' ')}\n${site} }`,
  );
  const nginx = start(t, findProgram('nginx'), ['-p', folder, '-e', 'stderr', '-c', 'nginx.conf'], {env});
  await until(async () => {
    if (nginx.child.exitCode !== null) return true;
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    return socket.destroy();
  }, 'nginx to listen');
  if (nginx.child.exitCode !== null) throw new Error(`nginx did not start: ${(await nginx.ended).stderr}`);
  return nginx;
}

/** nginx with the site that `muster nginx` prints for a settings file. Returns its URL. */
export async function startNginx(t, config, {port, ...options} = {}) {
  port ??= await freePort();
  const {code, stdout, stderr} = await runMuster(
    t,
    ['nginx', '--config', config, '--listen', `127.0.0.1:${port}`],
    {env: {MUSTER_NGINX_WORKER_CONNECTIONS: String(options.connections ?? CONNECTIONS)}},
  );
  if (code !== 0) throw new Error(stderr);
  await runNginx(t, stdout, port, options);
  return `http://127.0.0.1:${port}`;
}
