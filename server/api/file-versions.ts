import {closeSync, fstatSync, openSync, readFileSync, type Stats, statSync} from 'node:fs';
import type {ServerResponse} from 'node:http';

/** The most memory that outdated versions may take up while slow clients are still downloading them. */
const MAX_REPLACED_BYTES = 128 * 2 ** 20;

export interface FileVersion {
  stats: Stats;
  body: Buffer;
  readers: Set<ServerResponse>;
}

/** Keeps the current version of each file in memory, where all its readers share it. */
export class FileVersions {
  readonly #current = new Map<string, FileVersion>();
  /** Oldest first. */
  readonly #replaced = new Set<FileVersion>();

  current(path: string, reader: ServerResponse): FileVersion {
    const known = this.#current.get(path);
    const version = known && isSameFile(known.stats, statSync(path)) ? known : readVersion(path);
    if (version !== known) {
      this.#current.set(path, version);
      if (known) this.#retire(known);
    }
    this.#addReader(version, reader);
    return version;
  }

  #addReader(version: FileVersion, reader: ServerResponse): void {
    const {socket} = reader.req;
    const release = (): void => {
      socket.off('close', release);
      version.readers.delete(reader);
      if (version.readers.size === 0) this.#replaced.delete(version);
    };
    version.readers.add(reader);
    reader.on('close', release);
    // A pipelined reply that never had its turn is not told that the connection closed.
    socket.setMaxListeners(0).on('close', release);
  }

  /** Keeps a replaced version for its readers. Over the memory limit, those of the oldest are disconnected. */
  #retire(version: FileVersion): void {
    if (version.readers.size > 0) this.#replaced.add(version);
    let bytes = [...this.#replaced].reduce((sum, {body}) => sum + body.length, 0);
    for (const oldest of this.#replaced) {
      if (bytes <= MAX_REPLACED_BYTES) return;
      for (const reader of oldest.readers) reader.req.socket.destroy();
      this.#replaced.delete(oldest);
      bytes -= oldest.body.length;
    }
  }
}

/** The size and time are taken from the open file, so they match the body even if the path is replaced meanwhile. */
export function readVersion(path: string): FileVersion {
  const descriptor = openSync(path, 'r');
  try {
    return {stats: fstatSync(descriptor), body: readFileSync(descriptor), readers: new Set()};
  } finally {
    closeSync(descriptor);
  }
}

function isSameFile(one: Stats, other: Stats): boolean {
  return one.mtimeMs === other.mtimeMs && one.size === other.size;
}
