import {fileURLToPath} from 'node:url';
import test from 'ava';
import {start} from './helpers/process.ts';

// The fuzzer stands in for parts of the SDK, and would break unnoticed when they change.
test('every target of the fuzzer runs', async (t) => {
  const main = fileURLToPath(new URL('../bench/fuzz/main.ts', import.meta.url));
  const args = ['--experimental-strip-types', main, '--seconds', '0.02', '--seed', '1'];
  const {code, stderr} = await start(t, process.execPath, args).ended;
  t.is(code, 0, stderr);
});
