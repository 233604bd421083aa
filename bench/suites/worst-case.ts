import {readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {makeRandom} from '../random.ts';
import {startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {postAll} from '../rig/posting.ts';
import {megabytesOf} from '../rig/usage.ts';
import {heartbeatLoad} from '../rig/wrk.ts';

/** Long enough for several lists to be written after the publisher has spent its initial write allowance. */
const ASSAULT_MS = 120_000;
const SAMPLE_MS = 100;

export default async function (run) {
  const {many, below} = makeRandom(run.seed);
  /** Random four-byte characters, which make the largest and least compressible text. */
  const noise = (length) => String.fromCodePoint(...many(length, () => 0x20000 + below(0xa000)));
  const largestEntry = () => ({
    Name: noise(128),
    ...Object.fromEntries(['Game', 'Version', 'Map', 'Mode', 'Region'].map((name) => [name, noise(64)])),
    Description: noise(2048),
    Tags: many(32, () => noise(32)),
    Custom: {a: noise(250)},
  });
  const largestDetails = () => ({Description: null, Details: {a: noise(MAX_HEARTBEAT_BYTES / 4 - 200)}});
  await run.scope((part) => assault(part, 'Largest entries', many(101, largestEntry)));
  await run.scope((part) => assault(part, 'Largest Details', many(101, largestDetails)));
  await run.scope(flood);
}

/** Measures a full list in which every server changes every field, as fast as the API accepts the posts. */
async function assault(run, what, variants) {
  const {master, fleet, post} = await startFleetMaster(run, {size: USUAL_SIZE, roles: ['api', 'publisher']});
  const endMs = performance.now() + ASSAULT_MS;
  let posts = 0;
  const posting = (async () => {
    while (performance.now() < endMs)
      await postAll((server) => post(server, variants[posts++ % variants.length]), fleet);
  })();

  let [version, versionMs, longestGapMs] = [0, performance.now(), 0];
  for (; performance.now() < endMs; await sleep(SAMPLE_MS)) {
    const {mtimeMs} = statSync(join(master.directory, 'list.json'));
    longestGapMs = Math.max(longestGapMs, performance.now() - versionMs);
    if (mtimeMs !== version) [version, versionMs] = [mtimeMs, performance.now()];
  }
  await posting;
  const report = (name, value, unit) => run.report({name: `${what}: ${name}`, value, unit});
  report('posts taken', posts / ((performance.now() - endMs + ASSAULT_MS) / 1000), 'a second');
  report('longest time without a new list', longestGapMs / 1000, 's');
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

/** Measures new servers from a million addresses posting to a full list, under the default rate limit. */
async function flood(run) {
  const server = {heartbeatRatePerSecond: 5, heartbeatBurst: 20};
  const {master} = await startFleetMaster(run, {size: USUAL_SIZE, roles: ['api'], server});
  const body = {Port: 1, Name: 'flood', MaxPlayers: 8};
  const addresses = Array.from(
    {length: 1e6},
    (_, index) => `127.${100 + (index >> 16)}.${(index >> 8) & 255}.${index & 255}`,
  );
  let seconds = 0;
  for (let start = 0; start < addresses.length; ) {
    const load = heartbeatLoad(
      run,
      addresses.slice(start, start + 250_000).map((ip) => ({ip, body})),
    );
    start += Math.min(250_000, Math.round((await load(master.apiUrl, 'unlisted', 8)) * 8));
    seconds += 8;
  }
  const what = 'A million addresses';
  run.report({name: `${what}: refusals`, value: addresses.length / seconds, unit: 'a second'});
  run.report({
    name: `${what}: peak memory of the api`,
    value: megabytesOf(master.programs.api.child.pid, 'VmHWM'),
    unit: 'MB',
  });
}
