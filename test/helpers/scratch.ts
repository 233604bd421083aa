import {randomInt} from 'node:crypto';
import {once} from 'node:events';
import {chmodSync, mkdirSync, mkdtempSync, rmSync} from 'node:fs';
import {createServer} from 'node:net';
import {tmpdir} from 'node:os';
import {join} from 'node:path';

const directories = [];
// The folders are removed at exit, after the programs that write to them have been stopped.
process.on('exit', () =>
  directories.forEach((path) => rmSync(path, {recursive: true, force: true, maxRetries: 3})),
);

/** A new folder that nginx's unprivileged workers can enter. */
export function scratchDirectory(parent = tmpdir()) {
  const path = mkdtempSync(join(parent, 'muster-'));
  chmodSync(path, 0o755);
  directories.push(path);
  return path;
}

/** A free TCP port below the ephemeral range, so that no outgoing connection takes it during a restart. */
export async function freePort() {
  for (;;) {
    const port = randomInt(10_000, 32_000);
    try {
      // The folder reserves the port against other tests until this process ends.
      const reservation = join(tmpdir(), `muster-port-${port}`);
      mkdirSync(reservation);
      directories.push(reservation);
      const server = createServer().listen(port, '127.0.0.1');
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      if (error.code !== 'EEXIST' && error.code !== 'EADDRINUSE') throw error;
    }
  }
}
