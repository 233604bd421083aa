import {randomInt} from 'node:crypto';
import {globSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {discoverLan} from '../../sdk/index.ts';
import {startGame} from '../helpers/game.ts';
import {start} from '../helpers/process.ts';
import {freePort, scratchDirectory} from '../helpers/scratch.ts';
import {until} from '../helpers/wait.ts';
import {startRecordingProxy} from './recording-proxy.ts';

/** Waits until the list holds an entry with these values, and gives it. */
function listed(master, fields) {
  const matches = (entry) => Object.entries(fields).every(([name, value]) => entry[name] === value);
  return master.listed((servers) => servers.find(matches));
}

const gone = (master, ID, timeoutMs) =>
  master.listed((servers) => servers.every((entry) => entry.ID !== ID), timeoutMs);

export function announcingScenarios({kit, scenario, sharedMaster, startKit, newPort}) {
  scenario('a server is listed, checked, updated and shut down', async (t) => {
    const master = await sharedMaster();
    const proxy = await startRecordingProxy(t, master);
    const game = await startKit(t);
    const facts = {Port: newPort(), Room: 'one', MaxPlayers: 64, Tags: ['ranked'], Custom: {wind: 1.5}};
    const Name = '<color=green>Green</color> "Vale" Ж🙂';
    await game.announce([proxy.url], {...facts, Name}, {responder: '127.0.0.1', updateGapMs: 1000});
    await game.tell('mapLoaded', {status: {Map: 'docks'}});
    const entry = await listed(master, {Port: facts.Port, Map: 'docks', SQPStatus: 'online'});
    t.like(entry, {...facts, Name: 'Green "Vale" Ж🙂'});
    const state = await game.askUntil('state', ({warnings}) => warnings.length > 0);
    t.is(state.id, entry.ID);

    const postsBefore = proxy.exchanges.length;
    for (let Players = 1; Players <= 50; Players++) await game.tell('update', {status: {Players}});
    await listed(master, {ID: entry.ID, Players: 50});
    t.true(proxy.exchanges.length - postsBefore < 25, 'updates share posts');
    await game.tell('mapEnded', {status: {PlayersLastRound: 50}});
    await listed(master, {ID: entry.ID, PlayersLastRound: 50});
    t.deepEqual((await game.ask('state')).warnings, ['text_mended']);

    await game.tell('shutdown');
    await game.kill();
    const heartbeats = proxy.exchanges.map(({heartbeat}) => heartbeat);
    t.deepEqual(heartbeats.map(({Event}) => Event).filter(Boolean), ['mapLoad', 'mapEnd', 'shutdown']);
    t.like(heartbeats.at(-1), {Event: 'shutdown', Room: 'one', Secret: heartbeats[0].Secret});
    t.regex(proxy.exchanges[0].headers['user-agent'], /muster/i);
    await gone(master, entry.ID, 10_000);
  });

  scenario('a server with no responder says none, and keeps its ID through a crash', async (t) => {
    const master = await sharedMaster();
    const folder = scratchDirectory();
    const Port = newPort();
    const run = async (status) => {
      const game = await startKit(t);
      await game.announce([master.url], status, {folder});
      return {game, entry: await listed(master, {...status, SQPStatus: 'online'})};
    };
    const first = await run({Port, Name: 'First run'});
    t.is(first.entry.QueryProtocol, 'none');
    const keyFiles = globSync(join(folder, '**/*key*'));
    t.deepEqual(
      keyFiles.map((file) => statSync(file).mode & 0o777),
      [0o600],
    );
    await first.game.kill();
    const second = await run({Port, Name: 'Second run'});
    t.is(second.entry.ID, first.entry.ID);

    const otherPort = await run({Port: newPort(), Name: 'Other port'});
    const otherRoom = await run({Port, Room: 'two', Name: 'Other room'});
    t.is(new Set([second, otherPort, otherRoom].map(({entry}) => entry.ID)).size, 3);
  });

  scenario('an unlisted server with a hidden address is found by its join code alone', async (t) => {
    const master = await sharedMaster();
    const game = await startKit(t);
    const status = {Name: 'Friends only', JoinUrl: 'noray://relay.invalid/abc'};
    await game.announce([master.url], {...status, HideAddress: true, Unlisted: true});
    const {id, joinCode} = await game.askUntil('state', (state) => state.joinCode);

    await game.browse([master.url]);
    const code = joinCode.replace('-', '').toLowerCase().replace(/.{4}/, '$&-');
    const {server} = await game.ask('join', {code});
    t.like(server, {...status, ID: id});
    t.falsy(server.IP);
    t.false((await game.ask('refresh')).servers.some(({ID}) => ID === id));

    await game.tell('shutdown');
    t.deepEqual(await game.ask('join', {code}), {server: null});
  });

  scenario('the kit and the Node.js library find each other on the LAN', async (t) => {
    const master = await sharedMaster();
    // Other tests have beacons on loopback too, so this one takes an address for itself.
    const address = `127.${randomInt(50, 100)}.${randomInt(256)}.1`;
    const own = {Name: `Kit at ${address}`, Port: newPort(), Map: 'docks', Players: 3};
    const other = {Name: `Node.js at ${address}`, Port: newPort(), Map: 'yard', Players: 5};
    const game = await startKit(t);
    await game.announce([master.url], own, {responder: address});
    const neighbour = {...own, Name: `Second kit at ${address}`, Port: newPort()};
    await (await startKit(t)).announce([master.url], neighbour, {responder: address});
    await startGame(t, {...other, Description: 'More than one datagram. '.repeat(80)}, {address, lan: true});

    const find = (servers, {Name}) => servers.find((server) => server.Name === Name);
    const options = {networks: [`${address}/32`], maxSweptAddresses: 0, waitMs: 200};
    const foundByNode = await until(async () => find(await discoverLan(options), own));
    t.like(foundByNode, {...own, IP: address, ID: (await game.ask('state')).id});
    await until(
      async () => find(await discoverLan(options), neighbour),
      'a beacon with a port of its own',
      10_000,
    );
    const {servers} = await game.askUntil('discover', (answer) => find(answer.servers, other), {address});
    t.like(find(servers, other), {...other, IP: address});
  });

  if (!kit.example) return;
  scenario('the example is listed with no standard input, and leaves on SIGTERM', async (t) => {
    const master = await sharedMaster();
    const Port = await freePort();
    const home = scratchDirectory();
    const example = start(t, kit.example, [master.url, String(Port)], {
      stdio: ['ignore', 'pipe', 'pipe'],
      env: {XDG_DATA_HOME: home, XDG_CACHE_HOME: home},
    });
    const {ID, QueryProtocol} = await listed(master, {Port, SQPStatus: 'online'});
    t.is(QueryProtocol, 'ping');
    await example.stop('SIGTERM');
    // Where an engine cannot catch the signal, the entry lasts for the master's timeout.
    await gone(master, ID, kit.catchesSigterm ? 10_000 : 60_000);
  });
}
