import {hash} from 'node:crypto';
import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {start} from '../helpers/process.ts';
import {startHost} from '../helpers/query.ts';
import {scratchDirectory} from '../helpers/scratch.ts';

test('the client that ends the DQP page reads a plain reply, and a compressed one in fragments', async (t) => {
  const page = readFileSync(new URL('../../docs/dqp.md', import.meta.url), 'utf8');
  const script = join(scratchDirectory(), 'dqp.mjs');
  writeFileSync(script, /```js\n([^`]*)```\n$/.exec(page)[1]);
  const gameState = {noise: Array.from({length: 100}, (_, index) => hash('sha256', String(index)))};
  const {host} = await startHost(t, {Name: 'Причал', gameState});
  const ask = async (section) => {
    const {stdout} = await start(t, process.execPath, [script, '127.0.0.1', String(host.port), section])
      .ended;
    return JSON.parse(stdout).sections[section];
  };
  t.is((await ask('info')).name, 'Причал');
  t.deepEqual(await ask('game'), gameState);
});
