import {hash, randomUUID} from 'node:crypto';
import {mkdir, readFile, rm, writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import {codeOf} from '../common/errors.ts';
import {renameOver} from '../common/rename.ts';
import type {ListStorage} from './list/saved-state.ts';

/** Keeps what a `ListClient` remembers in a folder, which is made when needed and which processes may share. */
export function fileStorage(directory: string): ListStorage {
  const pathOf = (key: string): string => join(directory, `muster-${hash('sha256', key).slice(0, 16)}.json`);
  return {
    async getItem(key) {
      try {
        return await readFile(pathOf(key), 'utf8');
      } catch (error) {
        if (codeOf(error) === 'ENOENT') return undefined;
        throw error;
      }
    },
    async setItem(key, value) {
      const temporary = `${pathOf(key)}.${randomUUID()}.tmp`;
      await mkdir(directory, {recursive: true});
      try {
        await writeFile(temporary, value);
        await renameOver(temporary, pathOf(key));
      } finally {
        await rm(temporary, {force: true});
      }
    },
  };
}
