import {statSync} from 'node:fs';
import {join} from 'node:path';
import {largePosts} from '../large-posts.ts';
import {makeRandom} from '../random.ts';
import {startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {atRate} from '../rig/posting.ts';

const SECONDS = 7;
/** Five batches of 64 heartbeats, which is all that the rate limit allows an address. */
const POSTS_PER_SECOND = 320;

/** Measures how much one address can add to the change file that every player downloads. */
export default async function (run) {
  const {master, fleet, post} = await startFleetMaster(run, {
    size: USUAL_SIZE,
    server: {maxServers: USUAL_SIZE + 64},
    roles: ['api', 'publisher'],
  });
  const {many, below} = makeRandom(run.seed);
  const {largestEntry, noise} = largePosts(run.seed);
  const variants = many(101, largestEntry);
  let changes = 0;

  function changeOrdinary() {
    const server = fleet[(++changes * 7919) % USUAL_SIZE];
    return post(server, {Players: below(server.body.MaxPlayers + 1)});
  }

  /** Every server changes all that it can, and one in four keeps leaving and coming back under a new ID. */
  async function changeHostile(index) {
    const Port = 1 + (index % 64);
    const counts = {Players: below(65_535), Bots: below(65_535), PlayersLastRound: below(65_535)};
    const heartbeat = {
      ...variants[index % variants.length],
      ...counts,
      Port,
      Game: 'x',
      Details: {a: noise(4)},
    };
    if (Port <= 16)
      Object.assign(heartbeat, {Room: `room ${index >> 7}`, Event: index & 64 ? 'shutdown' : null});
    const {status, bytes} = await master.post(heartbeat, {from: '127.250.0.1'});
    if (status !== 200 && status !== 429) throw new Error(`A heartbeat got ${status} ${bytes}`);
  }

  async function sample(seconds, withHostile) {
    const sizes = [];
    await Promise.all([
      atRate(USUAL_SIZE * 0.017, seconds, changeOrdinary),
      withHostile && atRate(POSTS_PER_SECOND, seconds, changeHostile),
      atRate(10, seconds, () =>
        sizes.push(statSync(join(master.directory, 'changes/5.json.gz')).size / 1000),
      ),
    ]);
    return {mean: sizes.reduce((sum, size) => sum + size) / sizes.length, largest: Math.max(...sizes)};
  }

  await sample(SECONDS, false);
  const baseline = {name: 'without that address', value: (await sample(3, false)).mean};
  const arrival = await sample(SECONDS + 3, true);
  const {mean} = await sample(SECONDS, true);
  run.report({
    name: 'A refresh with one hostile address',
    value: mean,
    unit: 'KB',
    baseline,
    target: {atMost: 2},
  });
  run.report({name: 'The largest refresh while it arrives', value: arrival.largest, unit: 'KB', baseline});
}
