import {hash} from 'node:crypto';

/**
 * Whether a server falls to the checker called `name`. Each server goes to the checker that scores highest with
 * it, so all agree without talking, and one that comes or goes moves only its own share.
 */
export function isOwnShare(endpoint: string, name: string, others: string[]): boolean {
  if (others.length === 0) return true;
  const score = (checker: string): string => hash('sha1', `${checker} ${endpoint}`);
  const own = score(name);
  return others.every((other) => score(other) < own);
}
