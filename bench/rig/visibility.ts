import {linkSync, readFileSync, rmSync, watch} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {gunzipSync} from 'node:zlib';
import {atRate} from './posting.ts';

/** Long enough for the posts that filled the list to drop out of the shortest change file. */
const WARM_UP_SECONDS = 6;
const SETTLE_MS = 4000;

/**
 * Posts changes that each have a unique map name, and returns for each of `files` how many milliseconds each change
 * took to appear in it. To disturb nothing, each version is only hard-linked during the run, and read afterwards.
 */
export async function measureVisibility({post, fleet, perSecond, seconds, files}) {
  await atRate(perSecond, WARM_UP_SECONDS, (index) =>
    post(fleet.at(-1 - (index % fleet.length)), {Map: `warm_${index}`}),
  );
  const watched = files.map(keepVersions);
  const sentMs = [];
  await atRate(perSecond, seconds, (index) => {
    sentMs[index] = performance.now();
    // Multiplying by a prime visits each server once, in an order unrelated to how the list is sliced.
    return post(fleet[(index * 7919) % fleet.length], {Map: `test_${index}`});
  });
  await sleep(SETTLE_MS);
  return watched.map((stop) => {
    const delaysMs = new Map();
    for (const {path, atMs} of stop()) {
      for (const [, index] of gunzipSync(readFileSync(path))
        .latin1Slice()
        .matchAll(/"test_(\d+)"/g)) {
        if (!delaysMs.has(index)) delaysMs.set(index, atMs - sentMs[index]);
      }
      rmSync(path);
    }
    if (delaysMs.size < sentMs.length)
      throw new Error(`${sentMs.length - delaysMs.size} changes never showed.`);
    return [...delaysMs.values()];
  });
}

function keepVersions(file) {
  const versions = [];
  const watcher = watch(dirname(file), (_event, name) => {
    if (name !== basename(file)) return;
    const path = join(dirname(file), `kept-${versions.length}`);
    linkSync(`${file}.gz`, path);
    versions.push({path, atMs: performance.now()});
  });
  return () => (watcher.close(), versions);
}
