/** The most that a reply can make the client hold, as it arrives and once it is decompressed. */
export const MAX_BYTES = {
  /** These are lower than the lists', since a checker has thousands of info queries in flight. */
  info: {received: 32 * 1024, decompressed: 64 * 1024},
  lists: {received: 256 * 1024, decompressed: 1024 * 1024},
  tcp: 128 * 1024,
} as const;
