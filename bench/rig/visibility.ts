import {linkSync, readFileSync, rmSync, watch} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {gunzipSync} from 'node:zlib';
import {atRate} from './posting.ts';

/** Lets the burst that filled the list leave the narrowest change file. */
const WARM_UP_SECONDS = 6;
const SETTLE_MS = 4000;

/**
 * Posts changes that each carry a mark of their own, and gives for each of `files` the milliseconds until each
 * mark was in it. Versions are only linked while the clock runs, and read afterwards.
 */
export async function measureVisibility({post, fleet, perSecond, seconds, files}) {
  await atRate(perSecond, WARM_UP_SECONDS, (index) =>
    post(fleet.at(-1 - (index % fleet.length)), {Map: `warm_${index}`}),
  );
  const watched = files.map(keepVersions);
  const sentMs = [];
  await atRate(perSecond, seconds, (index) => {
    sentMs[index] = performance.now();
    // A prime step visits the servers in no order that suits the list's slices, and none twice.
    return post(fleet[(index * 7919) % fleet.length], {Map: `mark_${index}`});
  });
  await sleep(SETTLE_MS);
  return watched.map((stop) => {
    const delaysMs = new Map();
    for (const {path, atMs} of stop()) {
      for (const [, index] of gunzipSync(readFileSync(path))
        .latin1Slice()
        .matchAll(/"mark_(\d+)"/g)) {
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
