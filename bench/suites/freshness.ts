import {join} from 'node:path';
import {percentile} from '../figures.ts';
import {makeFleet} from '../fleet.ts';
import {describeSetup, memoryDirectory, startFleetMaster, STORES, USUAL_SIZE} from '../rig/fleet-master.ts';
import {postAll, poster} from '../rig/posting.ts';
import {startBareHttp} from '../rig/programs.ts';
import {measureVisibility} from '../rig/visibility.ts';

const SECONDS = 12;
/** Each server changes about once a minute. */
const rateOf = (size) => Math.max(5, Math.round(size * 0.017));

export default async function (run) {
  const rewrite = await run.scope(measureRewrite);
  const setups = [
    ...run.sizes.flatMap((size) => STORES.map((store) => ({size, store}))),
    {size: USUAL_SIZE, perSecond: 5},
    {size: USUAL_SIZE, heavy: true},
  ];
  for (const setup of setups.filter(({size}) => run.sizes.includes(size))) {
    await run.scope(async (part) => {
      const {size, store, perSecond = rateOf(size)} = setup;
      const {master, fleet, post} = await startFleetMaster(part, setup);
      const files = ['list.json', 'changes/5.json'].map((name) => join(master.directory, name));
      const [list, changes] = await measureVisibility({post, fleet, perSecond, seconds: SECONDS, files});
      const report = (what, delays, share, atMostBySize) => {
        const atMost = store === 'MariaDB' ? atMostBySize[size] : undefined;
        const statistic = share === 0.5 ? 'median' : '99th percentile';
        run.report({
          name: `Post to ${what}, ${statistic}, ${perSecond} changes/s, ${describeSetup(setup)}`,
          value: percentile(delays, share),
          unit: 'ms',
          baseline: {name: `a whole rewrite of 10,000 once a second`, value: percentile(rewrite, share)},
          target: atMost && {atMost},
        });
      };
      report('list.json', list, 0.5, {10_000: 1 / 15, 100_000: 2});
      report('list.json', list, 0.99, {10_000: 1 / 5});
      report('change file', changes, 0.5, {100_000: 1 / 5});
    });
  }
}

async function measureRewrite(run) {
  const directory = memoryDirectory();
  const post = poster(run, `http://127.0.0.1:${await startBareHttp(run, {directory})}`);
  const fleet = makeFleet(USUAL_SIZE, run.seed);
  await postAll(post, fleet);
  const files = [join(directory, 'list.json')];
  const [delays] = await measureVisibility({
    post,
    fleet,
    perSecond: rateOf(USUAL_SIZE),
    seconds: SECONDS,
    files,
  });
  return delays;
}
