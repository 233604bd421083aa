import {type ListEntry, sortServers} from '../../sdk/list/index.ts';
import type {Order} from './view.ts';

/** Inserting one entry takes about as long as sorting this many entries that are nearly in order. */
const COST_OF_ONE_INSERTION = 50;

interface Difference {
  gone: ListEntry[];
  added: ListEntry[];
}

/** A changed entry counts as both gone and added, and so may an entry that only moved in the list. */
export function differenceOf(before: readonly ListEntry[], after: readonly ListEntry[]): Difference {
  const gone: ListEntry[] = [];
  const added: ListEntry[] = [];
  let next = 0;
  for (const was of before) {
    const is = after[next];
    if (was !== is) gone.push(was);
    if (was !== is && was.ID === is?.ID) added.push(is);
    if (was === is || was.ID === is?.ID) next++;
  }
  return {gone, added: added.concat(after.slice(next))};
}

/** A copy of `sorted`, which must be in that `order`, with the difference applied. */
export function resort(sorted: readonly ListEntry[], {gone, added}: Difference, order: Order): ListEntry[] {
  const dropped = new Set(gone);
  const kept = sorted.filter((server) => !dropped.has(server));
  if (added.length * COST_OF_ONE_INSERTION > kept.length) return sortServers(kept.concat(added), order);
  for (const server of added) kept.splice(insertionIndex(server, kept, order), 0, server);
  return kept;
}

function insertionIndex(server: ListEntry, sorted: readonly ListEntry[], order: Order): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const [first] = sortServers([...sorted.slice(middle, middle + 1), server], order);
    if (first === server) high = middle;
    else low = middle + 1;
  }
  return low;
}
