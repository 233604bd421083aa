// An ordinary day: every server posts every 20 s, and a third of the posts are changes.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {gzipSync} from 'node:zlib';
import {scratchDirectory} from '../../test/helpers/scratch.ts';
import {formatNumber, percentile} from '../figures.ts';
import {makeFleet} from '../fleet.ts';
import {makeRandom} from '../random.ts';
import {startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {atRate, postAll, poster} from '../rig/posting.ts';
import {startBareHttp} from '../rig/programs.ts';
import {childrenOf, cpuMsOf, diskBytesOf, proportionalMegabytesOf} from '../rig/usage.ts';
import {delaysOf, keepVersions} from '../rig/visibility.ts';

const INTERVAL_SECONDS = 20;
/** One round lets the JIT compiler and the garbage collector settle after the list was filled. */
const WARM_UP_SECONDS = INTERVAL_SECONDS;
/** This holds one of each periodic job, such as the refresh of LastSeen. */
const SECONDS = 30;
const DELAY_SECONDS = 6;
const FILES = ['list.json', 'changes/5.json'];

export default async function (run) {
  const sizes = run.sizes.flatMap((size) =>
    size === USUAL_SIZE && run.sizes.length > 1 ? [2000, size] : size,
  );
  for (const size of sizes) {
    const baseline = await run.scope((part) => measureBaseline(part, size));
    const muster = await run.scope((part) => measureMuster(part, size));
    const report = (name, key, unit) =>
      run.report({
        name: `${name}, ${formatNumber(size)} servers`,
        value: muster[key],
        unit,
        baseline: baseline[key] && {name: 'a map in memory', value: baseline[key]},
      });
    report('CPU of all roles and the database', 'cores', 'cores');
    for (const part of ['api', 'publisher', 'checker', 'database']) report(`  of the ${part}`, part, 'cores');
    report('CPU of the program that sends the load', 'loadCores', 'cores');
    report('Post to its reply, median', 'replyMs', 'ms');
    report('Post to list.json, median', 'listMs', 'ms');
    report('Post to change file, median', 'changesMs', 'ms');
    // A larger list takes longer to write than these changes are apart, so none of them would be alone.
    if (size <= USUAL_SIZE) report('A lone change to list.json, slowest of 20', 'loneMs', 'ms');
    report('Memory of the roles and their supervisor', 'megabytes', 'MB');
    report('Bytes that reach the disk for the list', 'diskRate', 'MB/s');
    report('list.json.gz against one gzip stream', 'gzipRatio', 'times');
  }
}

/** The design of DDNet's mastersrv: a map in memory, written whole and gzipped once a second. */
async function measureBaseline(run, size) {
  const directory = scratchDirectory();
  const {port, pid} = await startBareHttp(run, {directory});
  const post = poster(run, `http://127.0.0.1:${port}`);
  const fleet = makeFleet(size, run.seed);
  await postAll(post, fleet);
  const live = everydayLoad(post, fleet, run.seed);
  await live(WARM_UP_SECONDS / 4);
  const usage = await measureUsage({baseline: pid}, pid, () => live(SECONDS / 2));
  const [replyMs, listMs] = await measureDelays(live, [join(directory, 'list.json')]);
  return {...usage, replyMs, listMs, megabytes: proportionalMegabytesOf(pid)};
}

async function measureMuster(run, size) {
  const setup = {size, roles: ['serve'], fields: {Event: undefined}};
  const {master, fleet, post, databasePid} = await startFleetMaster(run, setup);
  const supervisor = master.programs.serve.child.pid;
  const roles = childrenOf(supervisor);
  const live = everydayLoad(post, fleet, run.seed);
  await live(WARM_UP_SECONDS);
  const usage = await measureUsage({...roles, supervisor, database: databasePid}, roles.publisher, () =>
    live(SECONDS),
  );
  const megabytes = [supervisor, ...Object.values(roles)].reduce(
    (sum, pid) => sum + proportionalMegabytesOf(pid),
    0,
  );
  const files = FILES.map((name) => join(master.directory, name));
  const [replyMs, listMs, changesMs] = await measureDelays(live, files);
  const loneMs = size <= USUAL_SIZE && (await measureLoneChanges(post, fleet[0], files[0]));
  const gzipRatio = readFileSync(`${files[0]}.gz`).length / gzipSync(readFileSync(files[0])).length;
  return {...usage, megabytes, replyMs, listMs, changesMs, loneMs, gzipRatio};
}

/** Returns the function that runs the load for some seconds. With a `trace`, changes name a map that can be traced. */
export function everydayLoad(post, fleet, seed) {
  const {chance} = makeRandom(seed);
  let turn = 0;
  return (seconds, trace) =>
    atRate(fleet.length / INTERVAL_SECONDS, seconds, async () => {
      const startMs = performance.now();
      // Multiplying by a prime visits each server once, in an order unrelated to how the list is sliced.
      const server = fleet[(turn++ * 7919) % fleet.length];
      const {body} = server;
      if (chance(1 / 3)) {
        body.Players = (body.Players + 1) % (body.MaxPlayers + 1);
        if (trace) body.Map = `test_${trace.sentMs.push(startMs) - 1}`;
      }
      await post(server);
      trace?.repliesMs.push(performance.now() - startMs);
    });
}

async function measureUsage(pids, writerPid, work) {
  const allPids = [process.pid, ...Object.values(pids)];
  const read = () => [performance.now(), diskBytesOf(writerPid), ...allPids.map(cpuMsOf)];
  const before = read();
  await work();
  const [elapsedMs, diskBytes, ...cpuMs] = read().map((value, index) => value - before[index]);
  const [loadCores, ...cores] = cpuMs.map((ms) => ms / elapsedMs);
  return {
    ...Object.fromEntries(Object.keys(pids).map((name, index) => [name, cores[index]])),
    cores: cores.reduce((sum, part) => sum + part),
    loadCores,
    diskRate: diskBytes / elapsedMs / 1000,
  };
}

async function measureDelays(live, files) {
  const watched = files.map(keepVersions);
  const trace = {sentMs: [], repliesMs: []};
  await live(DELAY_SECONDS, trace);
  // The load goes on until the traced changes are through, so that they meet a master that is as busy as before.
  await live(DELAY_SECONDS);
  const delays = [trace.repliesMs, ...watched.map((stop) => delaysOf(stop(), trace.sentMs))];
  return delays.map((values) => percentile(values, 0.5));
}

async function measureLoneChanges(post, server, file) {
  await sleep(1000);
  const stop = keepVersions(file);
  const sentMs = [];
  await atRate(1.87, 20 / 1.87, () => post(server, {Map: `lone_${sentMs.push(performance.now()) - 1}`}));
  await sleep(500);
  return Math.max(...delaysOf(stop(), sentMs, 'lone'));
}
