import {harmless} from '../protocol/text.ts';
import type {ListFile} from './operator/list-file.ts';

/** Says what was done to a file, on standard error, which leaves standard output to scripts. */
export function reportEdit({path, isAstray}: ListFile<unknown>, deed: string): void {
  console.error(harmless(`${deed} in ${path}`));
  if (isAstray) console.error('That folder had no config.ini. If the master runs elsewhere, pass --config.');
}
