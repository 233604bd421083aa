import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import test from 'ava';
import {Announcer, ListClient} from '../../../sdk/index.ts';
import {startGame} from '../../helpers/game.ts';
import {request} from '../../helpers/http.ts';
import {prepareMaster} from '../../helpers/master.ts';
import {startNginx} from '../../helpers/nginx.ts';
import {startPingResponder} from '../../helpers/ping-responder.ts';
import {freePort} from '../../helpers/scratch.ts';
import {namesIn} from '../../helpers/scripted-master.ts';
import {until} from '../../helpers/wait.ts';

const KEY = 'the key that the masters share';
const TIMEOUT_SECONDS = 3;

async function prepare(t, masters) {
  const port = await freePort();
  const server = {
    port,
    publicUrl: `http://127.0.0.1:${port}`,
    serverTimeoutSeconds: TIMEOUT_SECONDS,
    sqpCheckIntervalSeconds: 0.3,
    sqpTimeoutMilliseconds: 500,
    sqpFailureThreshold: 3,
  };
  return prepareMaster(t, {server, masters});
}

async function startSdkGame(t, Port, Name, options) {
  const {status} = await startGame(t, {Port, Name});
  const announcer = new Announcer(status, {intervalMs: 400, onWarning() {}, ...options});
  t.teardown(() => announcer.shutdown());
  return announcer;
}

/** A game with no SDK, which posts one mapLoad to the primary. */
async function startScriptedGame(t, primary, Port, Name, fields) {
  const responder = await startPingResponder(t);
  await primary.post({Event: 'mapLoad', Port, Name, SQPPort: responder.port, ...fields});
  return responder;
}

/** Waits until the masters hold the same entries, which are those of `names`, and name just each other. */
async function agreement(masters, names) {
  const urls = masters.map(({url}) => url).sort();
  return until(async () => {
    const lists = await Promise.all(masters.map((master) => master.list()));
    const [first, ...others] = lists.map(({Servers}) =>
      Object.fromEntries(Servers.map((server) => [server.Name, {...server, LastSeen: undefined}])),
    );
    const agree =
      isDeepStrictEqual(Object.keys(first).sort(), names) &&
      Object.values(first).every(({SQPStatus}) => SQPStatus === 'online') &&
      others.every((other) => isDeepStrictEqual(other, first)) &&
      lists.every(({Masters}) => isDeepStrictEqual(Masters.toSorted(), urls));
    if (!agree) throw new Error(JSON.stringify(lists));
    return first;
  }, `the masters to agree on ${names}`);
}

test('players keep their list through the death of the primary, and the masters agree when it returns', async (t) => {
  const primary = await prepare(t, {key: KEY});
  writeFileSync(join(primary.home, 'whitelist.json'), '["official"]');
  const seconds = [
    await prepare(t, {primary: primary.url, key: KEY}),
    await prepare(t, {primary: primary.url, key: KEY}),
  ];
  const impostor = await prepare(t, {primary: primary.url, key: 'some other key entirely'});
  await primary.start();
  t.deepEqual((await primary.list()).Masters, []);
  await Promise.all([...seconds.map((master) => master.start()), impostor.start('api')]);
  await impostor.programs.api.printed(/key is not the same as the primary's/);

  await startScriptedGame(t, primary, 1, 'Lasting', {APIKey: 'official', Details: {mods: ['a']}});
  const crashing = await startScriptedGame(t, primary, 2, 'Crashing');
  const veteran = await startSdkGame(t, 3, 'Veteran', {masters: primary.url, apiKey: 'official'});
  const before = await agreement([primary, ...seconds], ['Crashing', 'Lasting', 'Veteran']);
  t.deepEqual(
    [before.Lasting.IsOfficial, before.Veteran.IsOfficial, before.Crashing.IsOfficial],
    [true, true, false],
  );
  await until(() => veteran.masters.filter(({listed}) => listed).length === 3);
  const body = JSON.stringify({Event: 'shutdown', Port: 9});
  const {headers} = await request(`${await startNginx(t, primary.config)}/heartbeat`, {body});
  t.is(headers['x-muster-url'], primary.url, "the master's own URL passes through nginx");
  const regular = new ListClient({masters: primary.url});
  await regular.refresh();
  t.false([...regular.masters, ...veteran.masters.map(({url}) => url)].includes(impostor.url));
  await impostor.programs.api.stop();

  await primary.programs.serve.stop('SIGKILL');
  const killedAtMs = Date.now();
  await seconds[0].listed(
    (_, {GeneratedAt}) => Date.parse(GeneratedAt) > killedAtMs + 1500 * TIMEOUT_SECONDS,
  );
  t.deepEqual(await agreement(seconds, ['Crashing', 'Lasting', 'Veteran']), before);

  const bootstrap = [primary.url, seconds[1].url];
  crashing.isSilent = true;
  await startSdkGame(t, 4, 'Newcomer', {masters: bootstrap});
  const survivors = ['Lasting', 'Newcomer', 'Veteran'];
  await agreement(seconds, survivors);
  for (const client of [regular, new ListClient({masters: bootstrap})]) {
    const result = await client.refresh();
    t.like(result, {source: 'master', stale: false});
    t.deepEqual(namesIn(result), survivors);
    t.deepEqual(await client.details(before.Lasting), {mods: ['a']});
  }

  await primary.start();
  await agreement([primary, ...seconds], survivors);

  await veteran.shutdown();
  await seconds[1].programs.serve.stop();
  t.true((await agreement([primary, seconds[0]], ['Lasting', 'Newcomer'])).Lasting.IsOfficial);
});

test('a game that knows the primary by another URL posts to it once, and so stays official', async (t) => {
  const primary = await prepare(t, {key: KEY});
  const second = await prepare(t, {primary: primary.url, key: KEY});
  await Promise.all([primary.start('api'), second.start('api')]);
  const alias = primary.url.replace('127.0.0.1', 'localhost');
  const game = await startSdkGame(t, 1, 'Aliased', {
    masters: alias,
    apiKey: 'official',
    address: '127.0.0.1',
  });
  await until(() => game.masters.length > 1);
  t.deepEqual(
    game.masters.map(({url}) => url),
    [alias, second.url],
  );
});
