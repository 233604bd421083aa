// How long one request takes, on a master that has nothing else to do.
import {setTimeout as sleep} from 'node:timers/promises';
import {addModerator, adminClient} from '../../test/helpers/admin.ts';
import {startDns} from '../../test/helpers/dns.ts';
import {request} from '../../test/helpers/http.ts';
import {formatNumber, percentile} from '../figures.ts';
import {startFleetMaster} from '../rig/fleet-master.ts';
import {startBareHttp} from '../rig/programs.ts';

const ROUNDS = 9;
/** A post that follows another one sooner waits for a group to gather. */
const PAUSE_MS = 100;

export default async function (run) {
  const {port} = await startBareHttp(run);
  const bareMs = await medianMsOf(() => request(`http://127.0.0.1:${port}/`, {body: '{}'}));
  const baseline = {name: 'bare node:http', value: bareMs};
  for (const size of run.sizes) await run.scope((part) => measure(part, size, baseline));
}

async function measure(run, size, baseline) {
  const dns = await startDns(run);
  const server = {dnsServers: dns.address, maxServers: size + 100, serverTimeoutSeconds: 600};
  const {master, fleet} = await startFleetMaster(run, {size, roles: ['api', 'publisher'], server});
  const {Servers: entries} = await master.list();
  const moderate = adminClient(master.apiUrl, await addModerator(run, master, 'bench'));
  const post = (fields) => master.post({Port: 7777, Name: 'Harbour', ...fields});
  const {joinCode} = (await post({Port: 7000, Unlisted: true})).json;

  const requests = {
    'A changed heartbeat': (round) => post({Players: round}),
    'A heartbeat whose text is mended': (round) => {
      const body = {
        Port: 7001,
        Name: `<color=red>Round</color>\t${round}`,
        Description: '[*] a\n'.repeat(200),
      };
      return request(`${master.url}/heartbeat?mend=1`, {body: JSON.stringify(body)});
    },
    'A heartbeat with a new host name': (round) => {
      dns.zone[`play${round}.example.com`] = {A: ['127.0.0.1']};
      return post({Port: 7002, Hostname: `play${round}.example.com`});
    },
    'A join code': () => master.get(`/join/${joinCode}`),
    "A server's history": (round) => master.get(`/status/${entries[round].ID}.json`),
    "A server's badge": (round) => master.get(`/status/${entries[ROUNDS + round].ID}.svg`),
    "A moderator's search": (round) => moderate(`GET servers?limit=50&search=ka${round}`),
    "A moderator's suspects": () => moderate('GET suspects'),
    "A moderator's ban": (round) => moderate('POST bans', {target: fleet[round].ip}),
  };
  const report = (name, value) =>
    run.report({name: `${name}, ${formatNumber(size)} servers`, value, unit: 'ms', baseline});
  for (const [name, send] of Object.entries(requests)) report(name, await medianMsOf(send));
  const besideSearch = await slowestMsBeside(moderate('GET servers?limit=50&search=ka'), () => post({}));
  report('The slowest heartbeat during a search', besideSearch);
}

async function medianMsOf(send) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(PAUSE_MS);
    times.push(await msOf(() => send(round)));
  }
  return percentile(times, 0.5);
}

async function slowestMsBeside(work, send) {
  let hasEnded = false;
  work.finally(() => (hasEnded = true));
  const times = [];
  while (!hasEnded) times.push(await msOf(send));
  return Math.max(...times);
}

async function msOf(send) {
  const startMs = performance.now();
  const {status, bytes} = await send();
  if (status >= 300) throw new Error(`A request got ${status} ${bytes}`);
  return performance.now() - startMs;
}
