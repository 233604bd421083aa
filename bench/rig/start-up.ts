import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {percentile} from '../figures.ts';

/**
 * The median milliseconds that `node` takes with these arguments, from launch to exit, or to the time that
 * `stoppedAtMs` gives after each run.
 */
export async function timeNode(args, {cwd, stoppedAtMs = () => performance.now()} = {}) {
  const runs = [];
  while (runs.length < 21) {
    const startMs = performance.now();
    await promisify(execFile)(process.execPath, args, {cwd, maxBuffer: Infinity});
    runs.push(stoppedAtMs() - startMs);
  }
  return percentile(runs, 0.5);
}

export const bareStart = async () => ({name: 'node -e 0', value: await timeNode(['-e', '0'])});
