import test from 'ava';
import {pingServers} from '../../sdk/index.ts';
import {startMaster} from '../helpers/master.ts';
import {namespaceProblem, startMachine} from '../helpers/namespaces.ts';
import {quake3Replies} from '../helpers/other-games.ts';
import {musterPath, runMuster, startMuster} from '../helpers/process.ts';
import {PATIENT, startHost, startScriptedServer} from '../helpers/query.ts';
import {shared} from '../helpers/shared.ts';
import {until} from '../helpers/wait.ts';

const sharedMaster = shared(test, (t) => startMaster(t, {server: {sqpCheckIntervalSeconds: 1}}));

/** Starts a relay, and gives it with a function that waits until its entry is online and meets a condition. */
async function startRelay(t, {status, host}, ...flags) {
  const master = await sharedMaster();
  const relay = startMuster(t, [
    'announce',
    '--master',
    master.url,
    '--query',
    String(host.port),
    '--interval',
    '0.2',
    ...flags,
  ]);
  const isOwn = ({Port, SQPStatus}) => Port === status.facts.Port && SQPStatus === 'online';
  const listed = (condition = () => true) => master.listed((all) => all.filter(isOwn).find(condition));
  return {master, relay, listed};
}

test('counts that are given as flags outlast the checker and pingServers, and the master mends the name', async (t) => {
  const game = await startHost(t, {Name: '<b>Dock</b>', Port: 7001, Players: 3, MaxPlayers: 100});
  const {relay, listed} = await startRelay(t, game, '--protocol', 'a2s', '--max-players', '10');
  t.like(await listed(), {Name: 'Dock', QueryProtocol: 'a2s', Players: 3, MaxPlayers: 10});
  await relay.printed(/Name was mended/);
  game.status.update({Players: 5});
  const server = await listed(({Players}) => Players === 5);
  t.like(await pingServers([server], PATIENT), [{Players: 5, MaxPlayers: 10}]);
});

test('an unlisted lobby prints its join code, from one post and from a relay', async (t) => {
  const lobby = ['--join-url', 'steam://joinlobby/480/1', '--hide-address', '--unlisted'];
  const {master, relay} = await startRelay(
    t,
    await startHost(t, {Port: 7003}),
    ...lobby,
    '--room',
    'relayed',
  );
  const once = [
    '--master',
    master.url,
    '--name',
    'Dockside',
    '--secret',
    'sixteen characters',
    '--room',
    'posted',
  ];
  const printed = {
    relayed: await relay.printed(/Join code: (\S+)\n/),
    posted: /Join code: (\S+)\n/.exec((await runMuster(t, ['announce', ...once, ...lobby])).stdout),
  };
  for (const [Room, [, code]] of Object.entries(printed)) {
    const {json} = await master.get(`/join/${code}`);
    t.like(json, {
      Name: 'Dockside',
      Room,
      JoinUrl: lobby[1],
      QueryProtocol: 'none',
      IP: undefined,
      Port: undefined,
    });
  }
});

// Of gamedig's games, these two contact nobody but the server.
test('--gamedig relays a game on its own word, and takes it off the list at the end', async (t) => {
  const playerList = [{name: 'Ann'}, {name: 'Bo'}, {name: 'Bot', bot: true}];
  const game = await startHost(t, {Port: 7002, Map: 'docks', MaxPlayers: 8, HasPassword: true, playerList});
  const {master, relay, listed} = await startRelay(t, game, '--gamedig', 'TeamFortress2');
  t.like(await listed(), {
    Name: 'Dockside',
    Game: 'teamfortress2',
    Map: 'docks',
    QueryProtocol: 'none',
    Players: 2,
    Bots: 1,
    MaxPlayers: 8,
    HasPassword: true,
  });
  t.is((await relay.stop()).code, 0);
  await master.listed((all) => all.every(({Port}) => Port !== 7002));
});

test('muster query --gamedig prints a server, and names silence and a misspelt game', async (t) => {
  // gamedig sends no challenge.
  const getStatus = Buffer.from('\xff\xff\xff\xffgetstatus 0', 'latin1');
  const {port} = await startScriptedServer(t, () => quake3Replies(getStatus));
  const {stdout} = await runMuster(t, ['query', String(port), '--gamedig', 'protocol-quake3']);
  for (const line of [/^Name +Dock/m, /^Protocol +gamedig$/m, /^Ann +7 +48$/m]) t.regex(stdout, line);

  const silent = await startScriptedServer(t, () => []);
  for (const [flags, problem] of [
    [['--gamedig', 'protocol-quake3', '--timeout', '50'], /did not answer gamedig's protocol-quake3/],
    [['--gamedig', 'valhiem'], /no game "valhiem". The nearest is valheim/],
  ]) {
    const {code, stderr} = await runMuster(t, ['query', String(silent.port), ...flags]);
    t.deepEqual([code, stderr.trim().split('\n').length], [1, 1]);
    t.regex(stderr, problem);
  }
});

/** The two machines are network namespaces with no way out, and no master runs there. */
async function relaysAnotherMachine(t) {
  const here = await startMachine(t);
  const there = await startMachine(t, here);
  here.link('eth0', '10.1.0.1/24', there, '10.1.0.2/24');
  here.link('eth1', '203.0.113.1/24', there, '203.0.113.2/24');
  const code = `
    import {QueryHost, ServerStatus} from '${new URL('../../dist/sdk/index.js', import.meta.url)}';
    for (const address of ['10.1.0.2', '203.0.113.2'])
      await QueryHost.start(new ServerStatus({Name: 'There', Port: 7777}), {address, lan: false});
    console.log('listening');`;
  await there.start(process.execPath, '--input-type=module', '--eval', code).printed(/listening/);
  await until(() => here.run('ip -brief link').match(/ UP /g)?.length === 2);
  const relay = (machine, ip) =>
    machine.start(
      process.execPath,
      musterPath,
      'announce',
      '--master',
      'http://127.0.0.1:9',
      '--query',
      `${ip}:7980`,
    );

  const refused = await relay(here, '203.0.113.2').ended;
  t.deepEqual([refused.code, refused.stdout], [1, '']);
  t.regex(refused.stderr, /203\.0\.113\.2 is not this machine.*Run this on the server's machine/);

  const [neighbour, own] = [relay(here, '10.1.0.2'), relay(there, '203.0.113.2')];
  await Promise.all([
    neighbour.printed(/10\.1\.0\.2 is not this machine/),
    neighbour.printed(/Relaying/),
    own.printed(/Relaying/),
  ]);
  t.notRegex(own.stderr, /not this machine/);
}

const title = '--query refuses a public address of another machine, and warns of a private one';
const problem = namespaceProblem();
if (problem) test.skip(`${title} (it needs network namespaces: ${problem})`, relaysAnotherMachine);
else test(title, relaysAnotherMachine);
