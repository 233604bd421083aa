import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {codeOf} from './errors.ts';

/**
 * Windows refuses to rename over a file that a reader or a virus scanner has open, which seldom lasts long. These
 * waits add up to about a second. graceful-fs would not do: it retries only while the target does not exist.
 */
const RETRY_WAITS_MS = [5, 10, 20, 40, 80, 160, 320, 400];
const IN_USE_CODES: unknown[] = ['EPERM', 'EACCES', 'EBUSY'];

/** Renames a file over another, and on Windows waits briefly for the other to be closed. */
export async function renameOver(from: string, to: string): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await fs.promises.rename(from, to);
    } catch (error) {
      await sleep(waitMsOrThrow(error, attempt));
    }
  }
}

/** `renameOver` for synchronous code. It blocks the thread while it waits. */
export function renameOverSync(from: string, to: string): void {
  for (let attempt = 0; ; attempt++) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMsOrThrow(error, attempt));
    }
  }
}

function waitMsOrThrow(error: unknown, attempt: number): number {
  const waitMs = RETRY_WAITS_MS[attempt];
  if (process.platform !== 'win32' || !IN_USE_CODES.includes(codeOf(error)) || waitMs === undefined)
    throw error;
  return waitMs;
}
