import {statSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {Directory} from '../../publisher/directory.ts';
import {scratchDirectory} from '../helpers/scratch.ts';

/** Each call is another publisher, with a directory of its own. */
function secondsOf(content) {
  const directory = new Directory(scratchDirectory());
  directory.prepare();
  directory.write('list.json', content);
  return statSync(join(directory.path, 'list.json')).mtimeMs / 1000;
}

test('versions of one size get different seconds, all in the past, whoever publishes them', (t) => {
  const stamps = Array.from({length: 50}, (_, index) => secondsOf(`{"Revision":${100 + index}}`));
  t.is(new Set(stamps).size, 50);
  t.true(stamps.every((seconds) => Number.isInteger(seconds) && seconds < Date.UTC(2025, 0) / 1000));
  t.is(secondsOf('{"Revision":100}'), stamps[0]);
});
