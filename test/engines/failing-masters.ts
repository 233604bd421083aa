import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {prepareMaster, startMaster} from '../helpers/master.ts';
import {freePort, scratchDirectory} from '../helpers/scratch.ts';
import {namesIn, scriptedMaster} from '../helpers/scripted-master.ts';
import {until} from '../helpers/wait.ts';
import {startRecordingProxy} from './recording-proxy.ts';

const KEY = 'the key that the masters share';

/** A primary and a second-tier master that have met. The second is known by the URL of a recording proxy. */
async function startTwoMasters(t) {
  const [port, secondPort] = [await freePort(), await freePort()];
  const primary = await prepareMaster(t, {
    server: {port, publicUrl: `http://127.0.0.1:${port}`},
    masters: {key: KEY},
  });
  writeFileSync(join(primary.home, 'whitelist.json'), '["official"]');
  const proxy = await startRecordingProxy(t, {url: `http://127.0.0.1:${secondPort}`});
  const second = await prepareMaster(t, {
    server: {port: secondPort, publicUrl: proxy.url},
    masters: {key: KEY, primary: primary.url},
  });
  await Promise.all([primary.start('api'), primary.start('publisher')]);
  await Promise.all([second.start('api'), second.start('publisher')]);
  await primary.listed((_, {Masters}) => Masters.includes(proxy.url));
  return {primary, second, proxy};
}

export function failingMasterScenarios({scenario, startKit}) {
  scenario('a rate-limited post is sent again, but not before Retry-After', async (t) => {
    const server = {heartbeatRatePerSecond: 0.5, heartbeatBurst: 1};
    const proxy = await startRecordingProxy(t, await startMaster(t, {roles: ['api'], server}));
    const game = await startKit(t);
    await game.announce([proxy.url], {Port: 7777, Name: 'Eager'});
    let Players = 0;
    const refused = await until(async () => {
      await game.tell('update', {status: {Players: ++Players}});
      return proxy.exchanges.find(({reply}) => reply.status === 429);
    });
    await game.tell('mapLoaded', {status: {Map: 'docks'}});

    const next = await until(() => proxy.exchanges[proxy.exchanges.indexOf(refused) + 1]);
    t.like(next, {heartbeat: {Event: 'mapLoad', Map: 'docks', Players}, reply: {status: 200}});
    t.true(next.atMs - refused.atMs >= 1000 * refused.reply.headers['retry-after']);
  });

  scenario('the refusal not_owner is reported once, and the post is sent until it is taken', async (t) => {
    const master = await scriptedMaster(t);
    const refusal = {status: 'error', code: 'not_owner', message: 'Another server holds this port.'};
    master.answer = (response) => response.writeHead(409).end(JSON.stringify(refusal));
    const game = await startKit(t);
    await game.announce([master.url], {Port: 7777, Name: 'Successor'}, {intervalMs: 200});
    await game.tell('mapLoaded', {status: {Map: 'docks'}});
    await until(() => master.posts.length >= 3);
    master.answer = undefined;
    await until(() => !master.posts.at(-1).body.Event);
    t.deepEqual((await game.ask('state')).warnings, ['not_owner']);
  });

  scenario(
    'a master that lacks the game is reported if it was given, and not if it was learned',
    async (t) => {
      const lacking = await scriptedMaster(t);
      const refusal = {status: 'error', code: 'not_found', message: 'This master has no [GAME kart].'};
      lacking.answer = (response) => response.writeHead(404).end(JSON.stringify(refusal));
      const primary = await scriptedMaster(t, {heartbeat: {status: 'success', masters: [lacking.url]}});
      const learning = await startKit(t);
      await learning.announce([primary.url], {Port: 7777, Name: 'Kart'}, {intervalMs: 200});
      await until(() => lacking.posts.length >= 3);
      t.deepEqual((await learning.ask('state')).warnings, []);

      const told = await startKit(t);
      await told.announce([lacking.url], {Port: 7778, Name: 'Kart'}, {intervalMs: 200});
      await told.askUntil('state', ({warnings}) => warnings.includes('not_found'));
    },
  );

  scenario('a game and its players outlive the primary master, and return to it', async (t) => {
    const {primary, second, proxy} = await startTwoMasters(t);
    const game = await startKit(t);
    await game.announce([primary.url], {Port: 7777, Name: 'Veteran'}, {apiKey: 'official', intervalMs: 300});
    await primary.listed(([entry]) => entry.IsOfficial);
    const {heartbeat} = await until(() => proxy.exchanges.find((exchange) => exchange.heartbeat?.Port));
    t.falsy(heartbeat.APIKey, 'a learned master never gets the key');
    const folder = scratchDirectory();
    await game.browse([primary.url], folder);
    t.like(await game.ask('refresh'), {master: primary.url});

    await primary.programs.api.stop('SIGKILL');
    await game.askUntil('state', ({warnings}) => warnings.includes('unreachable'));
    await game.tell('update', {status: {Name: 'Survivor'}});
    await second.listed(([entry]) => entry.Name === 'Survivor');
    const failedOver = await game.askUntil('refresh', (answer) => namesIn(answer)[0] === 'Survivor');
    t.like(failedOver, {master: proxy.url, source: 'master'});

    const laterRun = await startKit(t);
    await laterRun.browse([primary.url], folder);
    t.like(await laterRun.ask('refresh'), {master: proxy.url, source: 'master'});
    const {warnings} = await game.ask('state');
    t.is(warnings.filter((code) => code === 'unreachable').length, 1);

    await second.programs.api.stop('SIGKILL');
    await laterRun.browse([primary.url], folder);
    const saved = await laterRun.ask('refresh');
    t.is(saved.source, 'saved');
    t.is(saved.servers.length, 1);
    await laterRun.browse([primary.url]);
    t.deepEqual(await laterRun.ask('refresh'), {error: 'no_master'});

    await primary.start('api');
    await primary.listed(([entry]) => entry.Name === 'Survivor' && entry.IsOfficial);
  });
}
