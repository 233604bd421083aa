import {setTimeout as sleep} from 'node:timers/promises';

/** Polls until `condition` gives something truthy, and returns that. A throw counts as "not yet". */
export async function until(condition, what = String(condition), timeoutMs = 30_000) {
  const deadline = performance.now() + timeoutMs;
  for (let cause; ; await sleep(20)) {
    try {
      const result = await condition();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline) throw new Error(`Timed out waiting for: ${what}`, {cause});
  }
}
