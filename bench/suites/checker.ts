import {HOSTED_PROTOCOLS} from '../../sdk/protocols/index.ts';
import {until} from '../../test/helpers/wait.ts';
import {describeSetup, startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {startGameServers} from '../rig/programs.ts';

const TIMEOUT_SECONDS = 3;

export default async function (run) {
  for (const size of run.sizes) {
    await run.scope(async (sized) => {
      const live = size * 0.9;
      const SQPPort = await startGameServers(sized, size, live);
      const setups = [
        ...HOSTED_PROTOCOLS.map((QueryProtocol) => ({QueryProtocol})),
        {QueryProtocol: 'ping', store: 'embedded'},
      ];
      for (const {QueryProtocol, store} of setups) {
        await run.scope((part) => measure(part, {size, store, fields: {QueryProtocol, SQPPort}}, live));
      }
    });
  }
}

/** Times from the checker's launch until every server's status is stored. One failed probe makes a server offline. */
async function measure(run, setup, live) {
  const {size, store, fields} = setup;
  const server = {sqpFailureThreshold: 1, sqpCheckIntervalSeconds: 3600};
  const {master, counts} = await startFleetMaster(run, {...setup, server, roles: ['api', 'publisher']});
  const startMs = performance.now();
  await master.start('checker');
  await until(async () => (await counts()).pending === 0, 'every verdict', 300_000);
  const seconds = (performance.now() - startMs) / 1000;
  const {online} = await counts();
  if (online !== live) throw new Error(`${live - online} live servers were marked offline.`);
  run.report({
    name: `Checking all once over ${fields.QueryProtocol}, one in ten silent, ${describeSetup(setup)}`,
    value: seconds,
    unit: 's',
    baseline: {name: '16 workers, by arithmetic', value: Math.ceil((size - live) / 16) * TIMEOUT_SECONDS},
    target: size === USUAL_SIZE && !store ? {atMost: 1 / 40} : undefined,
  });
}
