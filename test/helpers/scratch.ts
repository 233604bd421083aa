import {randomInt} from 'node:crypto';
import {once} from 'node:events';
import {chmodSync, mkdtempSync, rmSync} from 'node:fs';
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
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
    } catch {
      continue;
    }
    await once(server.close(), 'close');
    return port;
  }
}
