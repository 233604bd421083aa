import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {until} from '../../test/helpers/wait.ts';
import {ALL_ROLES, describeSetup, startFleetMaster, STORES, USUAL_SIZE} from '../rig/fleet-master.ts';
import {atRate} from '../rig/posting.ts';
import {bareStart} from '../rig/start-up.ts';
import {cpuMsOf, megabytesOf} from '../rig/usage.ts';

/** How long to wait for the first checks, and the JIT compilation that follows them, to finish. */
const SETTLE_MS = 10_000;
/** Long enough to cover one full refresh of the list and one and a half rounds of checks. */
const IDLE_MS = 30_000;

export default async function (run) {
  for (const store of STORES) {
    let usual;
    for (const size of run.sizes) {
      const figures = await run.scope((part) => measure(part, {size, store}));
      if (size === USUAL_SIZE) usual = figures;
      for (const [index, {name, atMost, ...figure}] of figures.entries()) {
        const target = size === USUAL_SIZE && atMost ? {atMost} : undefined;
        const growth = usual &&
          size === 10 * USUAL_SIZE && {
            baseline: {name: 'that at 10,000', value: usual[index].value},
            target: {atMost: 12},
          };
        run.report({name: `${name}, ${describeSetup({size, store})}`, ...figure, target, ...growth});
      }
    }
  }
}

async function measure(run, setup) {
  const {master, fleet, post} = await startFleetMaster(run, setup);
  const pids = ALL_ROLES.map((role) => master.programs[role].child.pid);
  const cpuMs = () => pids.reduce((sum, pid) => sum + cpuMsOf(pid), 0);

  await sleep(SETTLE_MS);
  const beforeMs = cpuMs();
  await sleep(IDLE_MS);
  const idle = {
    name: 'All roles at rest',
    value: ((cpuMs() - beforeMs) / IDLE_MS) * 100,
    unit: '% of a core',
    atMost: 5,
  };

  await atRate(setup.size * 0.017, 10, (index) =>
    post(fleet[(index * 7919) % fleet.length], {Map: `map ${index}`}),
  );
  const memory = ALL_ROLES.map((role, index) => ({
    name: `Peak memory of the ${role}`,
    value: megabytesOf(pids[index], 'VmHWM'),
    unit: 'MB',
    atMost: 150,
  }));
  return [idle, ...memory, await measureColdStart(master)];
}

async function measureColdStart(master) {
  await Promise.all(ALL_ROLES.map((role) => master.programs[role].stop()));
  rmSync(master.directory, {recursive: true});

  const startMs = performance.now();
  await master.start('serve');
  await until(() => existsSync(join(master.directory, 'list.json')));
  const value = performance.now() - startMs;

  return {name: 'Cold start to a full list', value, unit: 'ms', baseline: await bareStart()};
}
