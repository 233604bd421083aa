// npm run drill -- [--servers 300] [--seed N] [--only PATTERN] [--logs FOLDER]
import {randomInt} from 'node:crypto';
import {appendFileSync, mkdirSync} from 'node:fs';
import {availableParallelism, loadavg} from 'node:os';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {parseArgs} from 'node:util';
import {until} from '../../test/helpers/wait.ts';
import {startLiveFleet} from '../live-fleet.ts';
import {markdownTable} from '../markdown-table.ts';
import {withTeardown} from '../teardown.ts';
import {listFaults} from './faults.ts';
import {startGalera} from './galera.ts';
import {byEndpoint, HARMS, Auditor} from './auditor.ts';
import {startMachines, TIMES} from './machines.ts';
import {watchPauses} from './pauses.ts';
import {startReaders} from './readers.ts';
import {enterSandbox} from './sandbox.ts';

const HEARTBEAT_MS = 3000;
const RECOVERY_TIMEOUT_MS = 90_000;

const {values} = parseArgs({
  options: {
    servers: {type: 'string', default: '300'},
    seed: {type: 'string', default: String(randomInt(1e6))},
    only: {type: 'string', default: ''},
    logs: {type: 'string'},
  },
});
const seconds = (ms) => (ms / 1000).toFixed(1);

enterSandbox();
process.exit((await withTeardown(drill)) ? 0 : 1);

async function drill(t) {
  console.log(`Building the cluster for ${values.servers} servers, seed ${values.seed}`);
  const galera = await startGalera(t, keepLog);
  const machines = await startMachines(t, keepLog);
  const fleet = startLiveFleet(t, {
    urls: machines.map(({url}) => url),
    size: Number(values.servers),
    seed: values.seed,
    intervalMs: HEARTBEAT_MS,
    changeChance: 0.08,
    endChance: 0.02,
    onEnd: (server, hasCrashed) => auditor.noteEnd(server, hasCrashed),
  });
  const auditor = new Auditor(fleet);
  const readers = startReaders(t, machines, auditor);
  const cluster = {t, galera, machines, fleet, readers, auditor};
  cluster.pauses = watchPauses(t, cluster);
  await sleep(HEARTBEAT_MS);
  await recovery(cluster);

  const rows = [];
  for (const fault of listFaults(cluster).filter(({name}) => new RegExp(values.only, 'i').test(name))) {
    console.log(fault.name);
    rows.push(await suffer(fault, cluster));
  }
  await awaitExpiry(cluster);
  readers.stop();
  report(rows, cluster);
  return countHarms(auditor) === 0;
}

async function suffer({name, ms, begin}, cluster) {
  const {pauses, auditor} = cluster;
  const harmsBefore = countHarms(auditor);
  pauses.takeLongest();
  const beganMs = performance.now();
  const repair = await begin();
  await sleep(ms);
  const repairedMs = performance.now();
  await repair();
  await recovery(cluster);
  const recoveryMs = performance.now() - repairedMs;
  await until(() => pauses.allCheckedSince(repairedMs), 'every server to be checked', RECOVERY_TIMEOUT_MS);
  const {posts, list, checks} = pauses.takeLongest();
  const times = [repairedMs - beganMs, posts, list, checks, recoveryMs];
  return [name, ...times.map(seconds), countHarms(auditor) - harmsBefore];
}

/** Waits until all database nodes are synchronised, and a server started after that is online in every list. */
async function recovery({galera, fleet, readers, machines}) {
  await Promise.all(galera.nodes.map((node) => node.synced()));
  const earlier = new Set(fleet.live.keys());
  const showsNewcomer = (source) =>
    readers.latest.get(source).Servers.some(({IP, Port, SQPStatus}) => {
      const endpoint = `${IP}:${Port}`;
      return SQPStatus === 'online' && fleet.live.has(endpoint) && !earlier.has(endpoint);
    });
  const sources = [...machines.map(({name}) => name), 'SDK'];
  await until(() => sources.every(showsNewcomer), 'a new server in every list', RECOVERY_TIMEOUT_MS);
}

/** Checks that crashed servers expire, since a master that never expired anything would pass every other check. */
async function awaitExpiry({auditor, readers}) {
  const {crashed} = auditor;
  const lingering = () => {
    const lists = [...readers.latest.values()].map(byEndpoint);
    return crashed.filter((endpoint) => lists.some((list) => list.has(endpoint)));
  };
  await until(() => lingering().length === 0, 'expiry', 2 * TIMES.serverTimeoutSeconds * 1000).catch(
    () => {},
  );
  for (const endpoint of lingering()) auditor.note('lingering', endpoint, 'still listed after two timeouts');
}

function countHarms({harms}) {
  return Object.values(harms).reduce((sum, cases) => sum + cases.size, 0);
}

function report(rows, {auditor, fleet, readers}) {
  const heading = ['Fault', 'Lasted', 'Posts paused', 'List paused', 'Checks paused', 'Recovery', 'Harm'];
  const harms = Object.entries(HARMS).map(([kind, name]) => [name, auditor.harms[kind].size]);
  const compared = [...auditor.compared].map(([source, count]) => `${count} of ${source}`).join(', ');
  console.log(`
${markdownTable([heading, ...rows])}

${markdownTable([['Harm', 'Cases'], ...harms])}

Times are in seconds. ${fleet.acknowledged} posts were acknowledged and ${fleet.refused} got 503.
${fleet.started} servers started and ${auditor.crashed.length} crashed. Epochs: ${auditor.epochs.size}.
${readers.reads} lists were read. Revisions compared with the database: ${compared}.
The SDK took the whole list in ${readers.wholeListsOfSdk} of ${readers.sdkRefreshes} refreshes.
${seconds(performance.now())} s on ${availableParallelism()} cores, load average ${loadavg()[1].toFixed(1)}.`);
}

function keepLog(name, program) {
  if (values.logs === undefined) return program;
  mkdirSync(values.logs, {recursive: true});
  const append = (text) => appendFileSync(join(values.logs, `${name}.log`), text);
  append(program.stdout + program.stderr);
  for (const stream of [program.child.stdout, program.child.stderr]) stream.on('data', append);
  return program;
}
