import {readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {largePosts} from '../large-posts.ts';
import {makeRandom} from '../random.ts';
import {startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {postAll} from '../rig/posting.ts';
import {megabytesOf} from '../rig/usage.ts';

/** This is long enough for several of the largest lists to be written. */
const ASSAULT_MS = 40_000;
const SAMPLE_MS = 100;

export default async function (run) {
  const {many} = makeRandom(run.seed);
  const {largestEntry, assuredEntry, largestDetails} = largePosts(run.seed);
  // The few largest entries take all that the list has beyond 2 KiB for each server.
  const largestList = many(101, (_, index) => (index % 10 === 0 ? largestEntry() : assuredEntry()));
  await run.scope((part) => assault(part, 'Largest list', largestList));
  await run.scope((part) => assault(part, 'Largest Details', many(101, largestDetails)));
}

/** Measures a full list in which every server has an address, and so a budget, of its own, and changes its texts as fast as the API accepts the posts. */
async function assault(run, what, variants) {
  const {master, fleet, post} = await startFleetMaster(run, {size: USUAL_SIZE, roles: ['api', 'publisher']});
  const endMs = performance.now() + ASSAULT_MS;
  let posts = 0;
  const posting = (async () => {
    const change = (server) => performance.now() < endMs && post(server, variants[posts++ % variants.length]);
    while (performance.now() < endMs) await postAll(change, fleet);
  })();

  let [version, versionMs, longestGapMs, largestList] = [0, performance.now(), 0, 0];
  for (; performance.now() < endMs; await sleep(SAMPLE_MS)) {
    const {mtimeMs, size} = statSync(join(master.directory, 'list.json'));
    largestList = Math.max(largestList, size);
    longestGapMs = Math.max(longestGapMs, performance.now() - versionMs);
    if (mtimeMs !== version) [version, versionMs] = [mtimeMs, performance.now()];
  }
  await posting;
  const report = (name, value, unit) => run.report({name: `${what}: ${name}`, value, unit});
  report('posts taken', posts / ((performance.now() - endMs + ASSAULT_MS) / 1000), 'a second');
  report('longest time without a new list', longestGapMs / 1000, 's');
  report('largest list', largestList / 1e6, 'MB');
  master.programs.publisher.child.kill('SIGSTOP');
  for (const [role, {child}] of Object.entries(master.programs))
    report(`peak memory of the ${role}`, megabytesOf(child.pid, 'VmHWM'), 'MB');
  const files = readdirSync(master.directory, {recursive: true});
  report(
    'published files',
    files.reduce((sum, name) => sum + statSync(join(master.directory, name)).size, 0) / 2 ** 20,
    'MB',
  );
}
