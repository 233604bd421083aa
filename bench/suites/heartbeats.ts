import {prepareMaster} from '../../test/helpers/master.ts';
import {startNginx} from '../../test/helpers/nginx.ts';
import {makeFleet} from '../fleet.ts';
import {ALL_ROLES, describeSetup, startFleetMaster, STORES, USUAL_SIZE} from '../rig/fleet-master.ts';
import {postAll} from '../rig/posting.ts';
import {startBareHttp} from '../rig/programs.ts';
import {heartbeatLoad} from '../rig/wrk.ts';

const WARM_UP_SECONDS = 2;

export default async function (run) {
  const rates = new Map();
  for (const size of run.sizes) {
    const bare = await run.scope((part) => measureBare(part, {size}));
    for (const store of STORES) {
      const targets = size === USUAL_SIZE && store === 'MariaDB' ? {atLeast: 0.5} : undefined;
      const rate = await run.scope((part) => measure(part, {size, store}, bare, targets));
      rates.set(`${size} ${store}`, rate);
      const usual = rates.get(`${USUAL_SIZE} ${store}`);
      if (size !== 10 * USUAL_SIZE || !usual) continue;
      const baseline = {name: 'the rate at 10,000', value: usual};
      run.report({
        name: `Rate kept, ${describeSetup({size, store})}`,
        value: rate,
        unit: 'posts/s',
        baseline,
        target: {atLeast: 0.8},
      });
    }
    if (size !== USUAL_SIZE) continue;
    const unchecked = {size, roles: ['api', 'publisher'], isBrief: true};
    await run.scope((part) => measure(part, unchecked, bare, {atLeast: 0.4}));
    const heavy = {...unchecked, heavy: true, ipv6: true};
    const heavyBare = await run.scope((part) => measureBare(part, heavy));
    await run.scope((part) => measure(part, heavy, heavyBare));
  }
}

async function measureBare(run, {size, heavy, ipv6}) {
  const {port} = await startBareHttp(run);
  const load = heartbeatLoad(run, makeFleet(size, run.seed, {heavy, ipv6}));
  const {config} = await prepareMaster(run, {
    server: {port},
    nginx: {cdnRanges: '127.0.0.1', cdnHeader: 'X-Real-IP'},
  });
  const url = `http://127.0.0.1:${port}`;
  await load(url, 'changed', WARM_UP_SECONDS);
  return {
    direct: {name: 'bare node:http', value: await load(url, 'changed')},
    proxied: {
      name: 'bare node:http behind nginx',
      value: await load(await startNginx(run, config), 'changed'),
    },
  };
}

async function measure(run, setup, bare, target) {
  const {master, fleet, post} = await startFleetMaster(run, setup);
  const load = heartbeatLoad(run, fleet);
  const reset = () => postAll((server) => post(server, {Players: 0}), fleet);
  const report = (what, value, baseline, target) => {
    const roles = (setup.roles ?? ALL_ROLES).includes('checker') ? '' : ', no checker';
    run.report({name: `${what}, ${describeSetup(setup)}${roles}`, value, unit: 'posts/s', baseline, target});
  };

  await load(master.apiUrl, 'changed', WARM_UP_SECONDS);
  await reset();
  const rate = await load(master.apiUrl, 'changed', 8);
  report('Changed heartbeats', rate, bare.direct, target);
  if (setup.isBrief) return rate;

  await master.startNginx();
  await reset();
  report('Unchanged, through nginx', await load(master.url, 'unchanged'), bare.proxied);
  report('Changed, through nginx', await load(master.url, 'changed'), bare.proxied);
  report('Refused, through nginx', await load(master.url, 'refused'), bare.proxied);
  return rate;
}
