/** A file gets at most one version in this time, which keeps its stamps from running ahead of the clock. */
export const VERSION_TICK_MS = 20;

const FIRST_STAMP = Date.UTC(1981, 0) / 1000;
const STAMP_COUNT = Date.UTC(2025, 0) / 1000 - FIRST_STAMP;
/** How far back the clock may be set without a stamp being used again: an hour. */
const MAX_LEAD = 3_600_000 / VERSION_TICK_MS;

/**
 * The modification time, in Unix seconds, for a file's next version. nginx makes both validators from whole
 * seconds and the size, so two versions must never share a second; yet no date may lie in the future. Stamps
 * therefore count the clock's ticks through past decades, which needs no memory to survive a restart or an
 * emptied directory. They come round again after ten months.
 */
export function nextVersionStamp(previousStampMs: number | undefined, nowMs = Date.now()): number {
  const byClock = FIRST_STAMP + (Math.floor(nowMs / VERSION_TICK_MS) % STAMP_COUNT);
  const afterPrevious = Math.floor((previousStampMs ?? 0) / 1000) + 1;
  return afterPrevious > byClock && afterPrevious - byClock < MAX_LEAD ? afterPrevious : byClock;
}
