import {closeSync, openSync, readFileSync, watch} from 'node:fs';
import {basename, dirname} from 'node:path';
import {gunzipSync} from 'node:zlib';

/**
 * Notes when each version of a file appears, until the returned function is called. To disturb nothing, versions are
 * only held open during the run, and read afterwards.
 */
export function keepVersions(file) {
  const versions = [];
  const watcher = watch(dirname(file), (_event, name) => {
    if (name === basename(file)) versions.push({descriptor: openSync(`${file}.gz`), atMs: performance.now()});
  });
  return () => (watcher.close(), versions);
}

/** The milliseconds until each change showed. The change that was sent at `sentMs[7]` names the map `test_7`. */
export function delaysOf(versions, sentMs, prefix = 'test') {
  const delaysMs = new Map();
  for (const {descriptor, atMs} of versions) {
    const text = gunzipSync(readFileSync(descriptor)).latin1Slice();
    closeSync(descriptor);
    for (const [, index] of text.matchAll(new RegExp(`"${prefix}_(\\d+)"`, 'g')))
      if (!delaysMs.has(index)) delaysMs.set(index, atMs - sentMs[index]);
  }
  if (delaysMs.size < sentMs.length)
    throw new Error(`${sentMs.length - delaysMs.size} changes never showed.`);
  return [...delaysMs.values()];
}
