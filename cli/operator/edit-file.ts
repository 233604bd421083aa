import {hash} from 'node:crypto';
import fs from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {codeOf, messageOf, MusterError} from '../../common/errors.ts';
import {renameOverSync} from '../../common/rename.ts';

const LOCK_WAIT_MS = 10_000;

/** The mode and owner of a file that has to be created. An existing file keeps those that it has. */
interface NewFile {
  mode: number;
  owner?: {uid: number; gid: number};
}

/**
 * Replaces a file with the text that `compose` returns. The new text is written to `<file>.lock` and then renamed,
 * as Git does. Only one process can create that file, so concurrent edits cannot overwrite each other. A file that
 * cannot be replaced, such as one that is mounted into a container, is overwritten under the same lock instead.
 */
export async function editFile(path: string, newFile: NewFile, compose: () => string): Promise<void> {
  try {
    const exists = fs.existsSync(path);
    // A symbolic link is resolved first, because a rename would replace the link instead of its target.
    const target = exists ? fs.realpathSync(path) : path;
    const isFolderReadOnly = exists && !isWritable(dirname(target));
    const lock = `${isFolderReadOnly ? join(tmpdir(), `muster-${hash('sha256', target)}`) : target}.lock`;
    const descriptor = await takeLock(lock, path);
    let isReplaced = false;
    try {
      const text = compose();
      isReplaced =
        !isFolderReadOnly && fillLock(descriptor, target, text, newFile) && tryRename(lock, target);
      if (!isReplaced) overwrite(target, text);
    } finally {
      fs.closeSync(descriptor);
      if (!isReplaced) fs.rmSync(lock, {force: true});
    }
  } catch (cause) {
    if (cause instanceof MusterError) throw cause;
    throw new MusterError('bad_file', `cannot write ${path}: ${messageOf(cause)}`, {cause});
  }
}

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Creates the lock file, and returns its descriptor. */
async function takeLock(lock: string, path: string): Promise<number> {
  const deadlineMs = performance.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return fs.openSync(lock, 'wx', 0o600);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    const heldMs = Date.now() - (fs.lstatSync(lock, {throwIfNoEntry: false})?.mtimeMs ?? Infinity);
    if (heldMs > LOCK_WAIT_MS || performance.now() > deadlineMs)
      throw new MusterError('locked', `${path} is locked; if no other muster is editing it, delete ${lock}`);
    await sleep(5 + Math.random() * 20);
  }
}

/** Makes the lock file the target's next version. Returns false if it cannot be given the target's owner. */
function fillLock(descriptor: number, target: string, text: string, newFile: NewFile): boolean {
  const previous = fs.statSync(target, {throwIfNoEntry: false});
  const owner = previous ?? newFile.owner;
  if (owner && process.getuid?.() === 0) fs.fchownSync(descriptor, owner.uid, owner.gid);
  else if (previous && previous.uid !== fs.fstatSync(descriptor).uid) return false;
  fs.writeFileSync(descriptor, text);
  fs.fchmodSync(descriptor, (previous ?? newFile).mode & 0o777);
  fs.fsyncSync(descriptor);
  return true;
}

/** Returns false if the target is a mount point. */
function tryRename(lock: string, target: string): boolean {
  try {
    renameOverSync(lock, target);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EBUSY') return false;
    throw error;
  }
}

/** The file is shortened only after the write, so that a full disk does not leave it empty. */
function overwrite(target: string, text: string): void {
  fs.writeFileSync(target, text, {flag: 'r+', flush: true});
  fs.truncateSync(target, Buffer.byteLength(text));
}
