const STEP_MS = 1000;

/**
 * Returns a function that makes time pass at once for `Date.now` and `performance.now`, in the whole process.
 * Intervals that start later also run once for each second that is skipped, or a registry would see a stall.
 */
export function takeOverClock(t) {
  let skippedMs = 0;
  const intervals = new Map();
  function wrap(owner, name, after) {
    const real = owner[name];
    owner[name] = (...args) => after(real.apply(owner, args), ...args);
    t.teardown(() => void (owner[name] = real));
  }
  for (const clock of [Date, performance]) wrap(clock, 'now', (nowMs) => nowMs + skippedMs);
  wrap(globalThis, 'setInterval', (timer, tick) => intervals.set(timer, tick) && timer);
  wrap(globalThis, 'clearInterval', (_, timer) => void intervals.delete(timer));

  return (ms) => {
    for (let leftMs = Math.round(ms); leftMs > 0; leftMs -= STEP_MS) {
      skippedMs += Math.min(STEP_MS, leftMs);
      for (const tick of intervals.values()) tick();
    }
  };
}
