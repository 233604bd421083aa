import {statSync} from 'node:fs';
import {join} from 'node:path';
import {filterServers, ListClient, sortServers} from '../../sdk/list/index.ts';
import {takeOverClock} from '../../test/helpers/clock.ts';
import {start} from '../../test/helpers/process.ts';
import {makePublisher, makeStore} from '../../test/helpers/registry.ts';
import {percentile} from '../figures.ts';
import {loopbackAddress, makeFleet} from '../fleet.ts';
import {makeRandom} from '../random.ts';

const POLL_SECONDS = 30;
const WARM_UP_POLLS = 2;
const POLLS = 5;

/** Serves a publisher's folder as nginx's `gzip_static` does, from a process of its own. */
const FILE_SERVER = `
  const server = require('http').createServer((request, response) =>
    response.writeHead(200, {'Content-Encoding': 'gzip'}).end(require('fs').readFileSync(process.argv[1] + request.url + '.gz')));
  server.keepAliveTimeout = 0;
  server.listen(0, '127.0.0.1', () => console.log('port ' + server.address().port));`;

export default async function (run) {
  for (const size of run.sizes) await run.scope((scope) => measure(scope, size));
}

async function measure(run, size) {
  const master = await startChangingMaster(run, size);
  const server = start(run, process.execPath, ['-e', FILE_SERVER, master.path]);
  const url = `http://127.0.0.1:${(await server.printed(/port (\d+)/))[1]}`;
  const report = (what, figure) => run.report({name: `${size} servers: ${what}`, unit: 'ms', ...figure});

  const rounds = size > 20_000 ? 3 : 9;
  const [bareMs, loadMs] = await mediansOf(rounds, [
    async () => JSON.parse(await (await fetch(`${url}/list.json`)).text()),
    () => new ListClient({masters: url}).refresh(),
  ]);
  const baseline = {name: 'a bare fetch and JSON.parse of the list', value: bareMs};
  report('load and check the list', {value: loadMs, baseline});

  let bytes = 0;
  const gzippedSize = (path) => statSync(join(master.path, `${path}.gz`)).size;
  const client = new ListClient({
    masters: url,
    fetch(fileUrl, init) {
      bytes += gzippedSize(new URL(fileUrl).pathname);
      return fetch(fileUrl, init);
    },
    // The master's clock is sped up for this benchmark, but the file server's clock is not.
    staleAfterSeconds: Infinity,
  });
  let {servers} = await client.refresh();
  const [firstSortMs] = await mediansOf(1, [() => sortServers(servers)]);
  const [firstSearchMs] = await mediansOf(1, [() => filterServers(servers, {search: 'ka'})]);
  const refreshesMs = [];
  for (let poll = -WARM_UP_POLLS; poll < POLLS; poll++) {
    await master.play(POLL_SECONDS);
    if (poll === 0) bytes = 0;
    const startMs = performance.now();
    ({servers} = await client.refresh());
    if (poll >= 0) refreshesMs.push(performance.now() - startMs);
  }
  if (servers.length !== size) throw new Error(`The client holds ${servers.length} of ${size} servers.`);
  await master.publish();
  report('gzipped bodies of a refresh, a tenth changing in 30 s', {
    value: bytes / POLLS,
    unit: 'bytes',
    baseline: {name: 'list.json.gz', value: gzippedSize('list.json')},
    target: size === 10_000 ? {atMost: 1 / 25} : undefined,
  });
  report('refresh', {value: percentile(refreshesMs, 0.5), baseline});

  const filter = {search: 'ka ri', game: servers[0].Game, notEmpty: true, notFull: true};
  const [filterMs, sortMs] = await mediansOf(rounds, [
    () => filterServers(servers, filter),
    () => sortServers(servers),
  ]);
  report('first search', {value: firstSearchMs, baseline});
  report('later filter', {value: filterMs, baseline});
  report('first sort', {value: firstSortMs, baseline});
  report('later sort', {value: sortMs, baseline});
}

/**
 * The real registry and publisher, on a clock that runs fast. Of the changes, 75% are a new player count, 20% a
 * new map as well, and 5% a server that leaves while another joins.
 */
async function startChangingMaster(run, size) {
  const skip = takeOverClock(run);
  const {below} = makeRandom(run.seed);
  const master = await (await makeStore(run, null)).open({maxServers: 2 * size});
  const {publisher, directory, publish} = makePublisher(master.registry);
  const post = ({ip, body}, fields) => master.post(body.Port, {...body, ...fields}, ip);
  const fleet = makeFleet(size, run.seed);
  for (let at = 0; at < size; at += 2000)
    await Promise.all(fleet.slice(at, at + 2000).map((server) => post(server)));
  await publish();

  let addresses = size;
  let changes = 0;
  async function change() {
    // Multiplying by a prime visits every server before any repeats, so each change goes to a different one.
    const server = fleet[(changes++ * 7919) % size];
    const {body} = server;
    const kind = below(100);
    body.Players = (body.Players + 1 + below(body.MaxPlayers)) % (body.MaxPlayers + 1);
    if (kind < 20) body.Map = fleet[below(size)].body.Map;
    if (kind >= 95) {
      await post(server, {Event: 'shutdown'});
      server.ip = loopbackAddress(addresses++);
    }
    await post(server);
  }

  let elapsedSeconds = 0;
  async function play(seconds) {
    for (const end = elapsedSeconds + seconds; elapsedSeconds < end; ) {
      const startMs = performance.now();
      const due = Math.floor((++elapsedSeconds * size) / 10 / POLL_SECONDS) - changes;
      await Promise.all(Array.from({length: due}, change));
      await publisher.follow();
      skip(Math.max(0, startMs + 1000 - performance.now()));
    }
  }
  return {path: directory.path, play, publish};
}

/** Runs the tasks in turn, so that a busy moment slows them all. */
async function mediansOf(rounds, tasks) {
  const times = tasks.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const startMs = performance.now();
      await task();
      times[index].push(performance.now() - startMs);
    }
  }
  return times.map((values) => percentile(values, 0.5));
}
