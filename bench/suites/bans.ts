import {hash} from 'node:crypto';
import {withDatabase} from '../../cli/operator/database.ts';
import {normalizeTarget} from '../../server/access/ban-targets.ts';
import {addModerator, adminClient} from '../../test/helpers/admin.ts';
import {describeSetup, startFleetMaster, USUAL_SIZE} from '../rig/fleet-master.ts';
import {heartbeatLoad} from '../rig/wrk.ts';

const BANS = 10_000;
const ROUNDS = 6;
const ROUND_SECONDS = 3;

/** Two masters take turns, so that a change in the machine's speed affects both alike. */
export default async function (run) {
  const setup = {size: USUAL_SIZE, roles: ['api', 'publisher']};
  const [plain, banning] = await Promise.all([startFleetMaster(run, setup), startFleetMaster(run, setup)]);
  await storeBans(run, banning.master);
  const load = heartbeatLoad(run, plain.fleet);
  const rates = new Map([plain, banning].map(({master}) => [master, 0]));
  for (const master of rates.keys()) await load(master.apiUrl, 'changed', ROUND_SECONDS);
  for (let round = 0; round < ROUNDS; round++)
    for (const [master, rate] of rates)
      rates.set(master, rate + (await load(master.apiUrl, 'changed', ROUND_SECONDS)) / ROUNDS);
  run.report({
    name: `Changed heartbeats with 10,000 bans, ${describeSetup(setup)}, no checker`,
    value: rates.get(banning.master),
    unit: 'posts/s',
    baseline: {name: 'the same with no ban', value: rates.get(plain.master)},
    target: {atLeast: 1 / 1.1},
  });
}

/** The bans are written straight to the database, because the API takes only one a second from a moderator. */
async function storeBans(run, master) {
  const rows = Array.from({length: BANS}, (_, index) => [
    -index,
    normalizeTarget(targetOf(index)),
    '',
    0,
    'bench',
    0,
  ]);
  await withDatabase({config: master.config}, (session) =>
    session.query('INSERT INTO muster_bans (id, target, reason, untilMs, moderator, addedMs) VALUES ?', rows),
  );
  const ask = adminClient(master.apiUrl, await addModerator(run, master, 'bench'));
  if ((await ask('GET bans')).json.bans.length !== BANS) throw new Error('The bans are not in force.');
}

/** A tenth are patterns. None covers a server of the fleet, so every heartbeat is tested against all kinds. */
function targetOf(index) {
  const id = hash('sha256', String(index), 'base64url').slice(0, 16);
  const word = id.replace(/[^a-z]/gi, '').slice(0, 8);
  const ip = `10.${index >> 8}.${index & 255}.1`;
  if (index % 100 === 0) return `host:*.${word}.example`;
  if (index % 10 === 0) return `name:*${word}*`;
  const ranges = [24, 22, 20, 16].map((bits) => `${ip}/${bits}`);
  return [id, ip, `${ip}:7777`, `2001:db8:${index.toString(16)}::/48`, ip, ...ranges][(index % 10) - 1];
}
