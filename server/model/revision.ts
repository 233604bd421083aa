import {hash} from 'node:crypto';

/** The revision is made from the content, so that it is the same on every master and in every Epoch. */
export function revisionOf(json: string): number {
  return 1 + parseInt(hash('sha256', json).slice(0, 12), 16);
}
