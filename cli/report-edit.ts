import {harmless} from '../protocol/text.ts';
import type {ListFile} from './operator/list-file.ts';

/** Says what was done to a file. It goes to standard error, so that scripts can capture standard output. */
export function reportEdit({path, isOutsideMaster}: ListFile<unknown>, summary: string): void {
  console.error(harmless(`${summary} in ${path}`));
  if (isOutsideMaster)
    console.error('That folder had no config.ini. If the master runs elsewhere, pass --config.');
}
