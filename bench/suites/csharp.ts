// The C# kit under Mono, and the Node.js library, each driven by the program that its tests use.
import {join} from 'node:path';
import {compileDriver} from '../../test/engines/csharp/compile.ts';
import {startDriver} from '../../test/engines/driver.ts';
import {formatNumber} from '../figures.ts';
import {startFleetMaster} from '../rig/fleet-master.ts';

const NODE_DRIVER = join(import.meta.dirname, '../../test/engines/node-driver.ts');

export default async function (run) {
  const mono = await compileDriver(run);
  for (const size of run.sizes) await run.scope((part) => measure(part, size, mono));
}

async function measure(run, size, mono) {
  const setup = {size, roles: ['api', 'publisher'], server: {serverTimeoutSeconds: 600}};
  const parts = await startFleetMaster(run, setup);
  const library = await timeSteps(run, parts, [process.execPath, ...process.execArgv, NODE_DRIVER]);
  for (const [step, value] of Object.entries(await timeSteps(run, parts, mono))) {
    const baseline = {name: 'the Node.js library', value: library[step]};
    run.report({name: `${step}, ${formatNumber(size)} servers`, value, unit: 'ms', baseline});
  }
}

async function timeSteps(run, {master, fleet, post}, command) {
  const player = await startDriver(run, {name: command[0], driver: () => command});
  await player.browse([master.url]);
  async function time(...request) {
    const startMs = performance.now();
    await player.tell(...request);
    return performance.now() - startMs;
  }
  const times = {'Load and save the list': await time('count')};
  await post(fleet[0], {Name: command[0]});
  await master.listed((servers) => servers.some(({Name}) => Name === command[0]), 60_000);
  times['Refresh after one change'] = await time('count');
  times['First search and sort'] = await time('view', {filter: {search: 'ka ri'}, by: 'name'});
  times['Later search and sort'] = await time('view', {filter: {search: 'ka to'}, by: 'name'});
  return times;
}
