import {fileURLToPath} from 'node:url';
import {start} from '../../test/helpers/process.ts';
import {freePort} from '../../test/helpers/scratch.ts';

/** This keeps each process well below the usual limit on open files. */
const SOCKETS_PER_PROCESS = 12_500;

export async function startScript(run, name, args, env) {
  const script = fileURLToPath(new URL(name, import.meta.url));
  const program = start(run, process.execPath, [...process.execArgv, script, ...args.map(String)], {env});
  await program.printed(/ready/);
  return program;
}

/** Starts `bare-http.ts`, and returns its port and process ID. */
export async function startBareHttp(run, {directory, file} = {}) {
  const port = await freePort();
  const {child} = await startScript(run, 'bare-http.ts', directory ? [port, directory] : [port], {
    BENCH_FILE: file,
  });
  return {port, pid: child.pid};
}

/** The first `live` of a fleet's `count` servers answer every protocol. Returns their query port. */
export async function startGameServers(run, count, live = count) {
  const port = await freePort();
  for (let first = 0; first < count; first += SOCKETS_PER_PROCESS) {
    const sockets = Math.min(SOCKETS_PER_PROCESS, count - first);
    await startScript(run, 'game-servers.ts', [first, sockets, live, port]);
  }
  return port;
}
