// Two publishers follow one database through an ordinary day: one has no game sections, and the other has twenty.
import {scratchDirectory} from '../../test/helpers/scratch.ts';
import {formatNumber} from '../figures.ts';
import {startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {cpuMsOf} from '../rig/usage.ts';
import {everydayLoad} from './everyday.ts';

const GAMES = 20;
const WARM_UP_SECONDS = 10;
/** This holds one refresh of LastSeen and of the histories. */
const SECONDS = 30;

export default async function (run) {
  const gameOf = (index) => `game${index % GAMES}`;
  const {master, fleet, post} = await startFleetMaster(run, {
    size: USUAL_SIZE,
    roles: ['api', 'publisher'],
    fieldsOf: (index) => ({Game: gameOf(index)}),
  });
  const oneList = master.programs.publisher;
  const env = {MUSTER_PUBLISHER_DIRECTORY: scratchDirectory()};
  for (let index = 0; index < GAMES; index++) env[`MUSTER_GAME_${gameOf(index)}_TITLE`] = gameOf(index);
  const manyLists = await master.start('publisher', {env});

  const live = everydayLoad(post, fleet, run.seed);
  await live(WARM_UP_SECONDS);
  const read = () => [performance.now(), cpuMsOf(oneList.child.pid), cpuMsOf(manyLists.child.pid)];
  const before = read();
  await live(SECONDS);
  const [elapsedMs, oneMs, manyMs] = read().map((value, index) => value - before[index]);
  run.report({
    name: `CPU of a publisher of ${GAMES} games, ${formatNumber(USUAL_SIZE)} servers`,
    value: manyMs / elapsedMs,
    unit: 'cores',
    baseline: {name: 'a publisher of one list', value: oneMs / elapsedMs},
    target: {atMost: 1.5},
  });
}
