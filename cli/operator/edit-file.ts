import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {codeOf, messageOf, MusterError} from '../../common/errors.ts';

const LOCK_WAIT_MS = 10_000;

/** The mode and owner of a file that has to be created. An existing file keeps those that it has. */
interface NewFile {
  mode: number;
  owner?: {uid: number; gid: number};
}

/**
 * Replaces a file atomically with the text that `compose` returns. The new text is written to `<file>.lock` and
 * then renamed, as Git does. Only one process can create that file, so concurrent edits cannot overwrite each other.
 */
export async function editFile(path: string, newFile: NewFile, compose: () => string): Promise<void> {
  try {
    // A symbolic link is resolved first, because a rename would replace the link instead of its target.
    const target = fs.existsSync(path) ? fs.realpathSync(path) : path;
    const lock = `${target}.lock`;
    const deadlineMs = performance.now() + LOCK_WAIT_MS;
    while (!tryReplace(target, lock, newFile, compose)) {
      const heldMs = Date.now() - (fs.lstatSync(lock, {throwIfNoEntry: false})?.mtimeMs ?? Infinity);
      if (heldMs > LOCK_WAIT_MS || performance.now() > deadlineMs)
        throw new MusterError(
          'locked',
          `${path} is locked; if no other muster is editing it, delete ${lock}`,
        );
      await sleep(5 + Math.random() * 20);
    }
  } catch (cause) {
    if (cause instanceof MusterError) throw cause;
    throw new MusterError('bad_file', `cannot write ${path}: ${messageOf(cause)}`, {cause});
  }
}

/** Returns false if another process holds the lock. */
function tryReplace(target: string, lock: string, newFile: NewFile, compose: () => string): boolean {
  let descriptor: number;
  try {
    descriptor = fs.openSync(lock, 'wx', 0o600);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
  try {
    try {
      fs.writeFileSync(descriptor, compose());
      const previous = fs.statSync(target, {throwIfNoEntry: false});
      const owner = previous ?? newFile.owner;
      if (owner && process.getuid?.() === 0) fs.fchownSync(descriptor, owner.uid, owner.gid);
      // Only root can keep another user as the owner, and the master could not read a file that changed hands.
      else if (previous && previous.uid !== fs.fstatSync(descriptor).uid)
        throw new Error('it belongs to another user; run this as that user, or as root');
      fs.fchmodSync(descriptor, (previous ?? newFile).mode & 0o777);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(lock, target);
    return true;
  } catch (error) {
    fs.rmSync(lock, {force: true});
    throw error;
  }
}
