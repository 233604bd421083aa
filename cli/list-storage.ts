import envPaths from 'env-paths';
import {codeOf, messageOf} from '../common/errors.ts';
import {harmless} from '../protocol/text.ts';
import {fileStorage} from '../sdk/file-storage.ts';
import {type ListStorage, mastersOnly} from '../sdk/list/saved-state.ts';

/**
 * What a command remembers between runs. The list itself is kept only in a folder that `--cache` names, so
 * that by default the command fails when every master is down, as a script would expect.
 */
export function listStorage(cacheFolder: string | undefined): ListStorage {
  return cacheFolder
    ? cacheIn(cacheFolder)
    : mastersOnly(fileStorage(envPaths('muster', {suffix: ''}).cache));
}

/** The list client ignores a storage that fails, so the failure is reported here, once. */
function cacheIn(folder: string): ListStorage {
  const files = fileStorage(folder);
  let isReported = false;
  return {
    ...files,
    async setItem(key, value) {
      try {
        await files.setItem(key, value);
      } catch (error) {
        const reason = codeOf(error) === 'EEXIST' ? 'it is not a folder' : messageOf(error);
        if (!isReported) console.error(harmless(`muster: Cannot write to --cache ${folder}: ${reason}.`));
        isReported = true;
      }
    },
  };
}
