import {execFileSync} from 'node:child_process';
import {percentile} from '../figures.ts';

/** The median milliseconds that `node` takes with these arguments, from launch to exit. */
export function timeNode(args, options) {
  const runs = Array.from({length: 21}, () => {
    const startMs = performance.now();
    execFileSync(process.execPath, args, options);
    return performance.now() - startMs;
  });
  return percentile(runs, 0.5);
}

export const bareStart = () => ({name: 'node -e 0', value: timeNode(['-e', '0'])});
