const FIRST_STAMP = Date.UTC(1981, 0) / 1000;
const STAMP_COUNT = Date.UTC(2025, 0) / 1000 - FIRST_STAMP;

/**
 * The modification time, in Unix seconds, for a file with the given gzip content. nginx makes the ETag from a
 * file's size and its time in whole seconds, so the real time would give one ETag to all same-sized versions of
 * one second. This time is the content's checksum, mapped to a date in the past. It therefore also tells versions
 * apart across restarts, and across the publishers of a cluster.
 */
export function versionStamp(gzip: Buffer[]): number {
  // A gzip stream ends in a trailer that starts with the CRC-32 of the content.
  return FIRST_STAMP + ((gzip.at(-1)?.readUInt32LE() ?? 0) % STAMP_COUNT);
}
