import {HOSTED_PROTOCOLS} from '../../protocol/query-protocols.ts';
import {freePort} from '../../test/helpers/scratch.ts';
import {until} from '../../test/helpers/wait.ts';
import {describeSetup, startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {startGameServers, startScript} from '../rig/programs.ts';

const TIMEOUT_SECONDS = 3;
/** A quarter of the default, so the checker has four times its usual load. */
const INTERVAL_SECONDS = 5;

export default async function (run) {
  await run.scope(measurePunctuality);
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
  const {fields} = setup;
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
    baseline: {name: 'the timeout, which is the floor', value: TIMEOUT_SECONDS},
  });
}

/** A fifth of the servers are checked over TCP, and half of those never answer. The run lasts until those are offline. */
async function measurePunctuality(run) {
  const size = USUAL_SIZE;
  const [udpPort, tcpPort, silentPort] = [await freePort(), await freePort(), await freePort()];
  const servers = await startScript(run, 'timed-servers.ts', [size * 0.8, udpPort, tcpPort]);
  await startScript(run, 'silent-tcp.ts', [silentPort]);
  const fieldsOf = (index) =>
    index < size * 0.8
      ? {QueryProtocol: 'ping', SQPPort: udpPort}
      : {QueryProtocol: 'tcp', SQPPort: index % 2 ? tcpPort : silentPort};
  const server = {sqpCheckIntervalSeconds: INTERVAL_SECONDS, sqpFailureThreshold: 4};
  const {master, counts} = await startFleetMaster(run, {size, server, fieldsOf, roles: ['api', 'publisher']});
  await master.start('checker');
  await until(async () => (await counts()).pending === 0, 'every verdict', 300_000);
  const {online, offline} = await counts();
  if (online !== size * 0.9) throw new Error(`${online} servers are online, and ${offline} offline.`);
  servers.child.stdin.write('\n');
  run.report({
    name: `The longest wait between two checks, a fifth over TCP and half of those silent, ${describeSetup({size})}`,
    value: Number((await servers.printed(/longest (\S+)\n/))[1]) / 1000,
    unit: 's',
    baseline: {name: 'the interval', value: INTERVAL_SECONDS},
    target: {atMost: 1.1},
  });
}
