/** Lets `t` make time pass at once for `Date.now` and `performance.now`, in the whole process. Timers stay real. */
export function takeOverClock(t) {
  let skippedMs = 0;
  for (const clock of [Date, performance]) {
    const {now} = clock;
    clock.now = () => now.call(clock) + skippedMs;
    t.teardown(() => void (clock.now = now));
  }
  return (ms) => void (skippedMs += Math.round(ms));
}
