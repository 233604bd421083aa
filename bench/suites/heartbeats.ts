// The most heartbeats a second that a master commits.
import {MAX_BATCH_SIZE} from '../../protocol/batch.ts';
import {prepareMaster} from '../../test/helpers/master.ts';
import {startNginx} from '../../test/helpers/nginx.ts';
import {makeFleet} from '../fleet.ts';
import {describeSetup, startFleetMaster, STORES, USUAL_SIZE} from '../rig/fleet-master.ts';
import {postAll} from '../rig/posting.ts';
import {startBareHttp} from '../rig/programs.ts';
import {batchLoad, heartbeatLoad} from '../rig/wrk.ts';

const WARM_UP_SECONDS = 2;
const SECONDS = 6;

export default async function (run) {
  const bare = await run.scope(measureBare);
  for (const size of run.sizes) await run.scope((part) => measure(part, {size}, bare));
  for (const store of STORES.slice(1))
    await run.scope((part) => measure(part, {size: USUAL_SIZE, store}, bare));
  await run.scope((part) => measureBatches(part, bare));
}

async function measureBare(run) {
  const {port} = await startBareHttp(run);
  const load = heartbeatLoad(run, makeFleet(USUAL_SIZE, run.seed));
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

async function measure(run, setup, bare) {
  // Each of wrk's connections waits at nginx as well as at the API, and none may be turned away.
  const {master, fleet, post} = await startFleetMaster(run, {...setup, nginx: {workerConnections: 4096}});
  const load = heartbeatLoad(run, fleet);
  const reset = () => postAll((server) => post(server, {Players: 0}), fleet);
  const report = (what, value, baseline) =>
    run.report({name: `${what}, ${describeSetup(setup)}`, value, unit: 'posts/s', baseline});

  await load(master.apiUrl, 'changed', WARM_UP_SECONDS);
  await reset();
  report('Changed heartbeats', await load(master.apiUrl, 'changed', SECONDS), bare.direct);
  if (setup.size !== USUAL_SIZE || setup.store) return;

  await master.startNginx();
  await reset();
  report('Unchanged, through nginx', await load(master.url, 'unchanged'), bare.proxied);
  report('Changed, through nginx', await load(master.url, 'changed'), bare.proxied);
  report('Refused, through nginx', await load(master.url, 'refused'), bare.proxied);
}

async function measureBatches(run, bare) {
  const {master} = await startFleetMaster(run, {size: 0});
  const fleet = makeFleet(USUAL_SIZE, run.seed);
  const batches = Array.from({length: Math.floor(USUAL_SIZE / MAX_BATCH_SIZE)}, (_, index) => {
    const servers = fleet.slice(index * MAX_BATCH_SIZE, (index + 1) * MAX_BATCH_SIZE);
    const bodies = servers.map(({body}, room) => ({...body, Room: `room ${room}`, QueryProtocol: 'none'}));
    return {ip: servers[0].ip, bodies};
  });
  const load = batchLoad(run, batches);
  await load(master.apiUrl, 2 * WARM_UP_SECONDS);
  const value = await load(master.apiUrl, SECONDS);
  // A batch gets 200 even if its heartbeats are refused, so the list has to show that they were not.
  await master.listed((servers) => servers.length === batches.length * MAX_BATCH_SIZE);
  run.report({
    name: 'Statuses in batches of 64, a third changed',
    value,
    unit: 'statuses/s',
    baseline: bare.direct,
  });
}
