// npm run soak -- [--minutes 20] [--servers 1000] [--seed N] [--out FILE]
import {randomInt} from 'node:crypto';
import {writeFileSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {parseArgs} from 'node:util';
import {ROLES} from '../../server/roles/role.ts';
import {startMariaDB} from '../../test/helpers/mariadb.ts';
import {prepareMaster} from '../../test/helpers/master.ts';
import {freePort} from '../../test/helpers/scratch.ts';
import {formatNumber, percentile} from '../figures.ts';
import {startLiveFleet} from '../live-fleet.ts';
import {markdownTable} from '../markdown-table.ts';
import {withTeardown} from '../teardown.ts';
import {COLLECTING_GARBAGE, readDirectory, readRole, readTables} from './gauges.ts';
import {LOBBY_GAME, startLobbies} from './lobbies.ts';

const SAMPLES = 200;
const PARTS = 5;
const ALLOWED_GROWTH = 0.05;

const {values} = parseArgs({
  options: {
    minutes: {type: 'string', default: '20'},
    servers: {type: 'string', default: '1000'},
    seed: {type: 'string', default: String(randomInt(1e6))},
    out: {type: 'string'},
  },
});

const series = await withTeardown(soak);
if (values.out) writeFileSync(values.out, JSON.stringify([...series]));
const verdicts = [...series].map(([name, gauge]) => ({name, ...judgeFlatness(gauge)}));
const ends = Array.from({length: PARTS}, (_, part) => `To minute ${(values.minutes * (part + 1)) / PARTS}`);
const rows = verdicts.map(({name, medians, isFlat}) => [
  name,
  ...medians.map(formatNumber),
  isFlat ? 'flat' : 'GROWS',
]);
console.log(markdownTable([['Median', ...ends, 'Verdict'], ...rows]));
process.exit(verdicts.every(({isFlat}) => isFlat) ? 0 : 1);

async function soak(t) {
  const mariadb = await startMariaDB(t);
  const url = await mariadb.newDatabase();
  const metrics = {};
  for (const role of ROLES) metrics[role] = await freePort();
  const server = {port: await freePort(), heartbeatRatePerSecond: 5, heartbeatBurst: 20};
  const master = await prepareMaster(t, {
    server,
    database: {url},
    metrics,
    [`game ${LOBBY_GAME}`]: {title: 'Lobbies'},
  });
  await Promise.all([
    ...ROLES.map((role) => master.start(role, {env: COLLECTING_GARBAGE})),
    master.startNginx(),
  ]);
  const fleet = startLiveFleet(t, {
    urls: [master.url],
    size: Number(values.servers),
    seed: values.seed,
    intervalMs: 5000,
    changeChance: 0.3,
    endChance: 0.05,
  });
  startLobbies(t, master.url);
  console.log(`${values.servers} servers for ${values.minutes} minutes, seed ${values.seed}`);

  const series = new Map();
  const startedMs = performance.now();
  for (let sample = 1; sample <= SAMPLES; sample++) {
    await sleep(Math.max(0, startedMs + (values.minutes * 60_000 * sample) / SAMPLES - performance.now()));
    const readings = await Promise.all([
      ...ROLES.map((role) => readRole(role, metrics[role], server.port)),
      readTables(mariadb, new URL(url).pathname.slice(1)),
      readDirectory(master.directory),
    ]);
    for (const [name, value, slack] of readings.flat()) {
      if (!series.has(name)) series.set(name, {slack, values: []});
      series.get(name).values.push(value);
    }
    if (sample % (SAMPLES / 10) > 0) continue;
    const {length} = (await master.list()).Servers;
    console.log(
      `${(100 * sample) / SAMPLES}%: ${fleet.acknowledged} posts, ${fleet.refused} refused, ` +
        `${fleet.started} servers started, ${length} listed`,
    );
  }
  return series;
}

/** Only the last part is judged, since the row of a crashed event-only server stays for over ten minutes. */
function judgeFlatness({values, slack}) {
  const length = SAMPLES / PARTS;
  const medians = Array.from({length: PARTS}, (_, part) =>
    percentile(values.slice(part * length, (part + 1) * length), 0.5),
  );
  const highest = Math.max(...medians.slice(0, -1));
  return {medians, isFlat: medians.at(-1) - highest <= Math.max(slack, highest * ALLOWED_GROWTH)};
}
