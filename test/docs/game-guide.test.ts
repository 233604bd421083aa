import {once} from 'node:events';
import {readdirSync, readFileSync, statSync} from 'node:fs';
import {createServer} from 'node:http';
import {join} from 'node:path';
import {gunzipSync} from 'node:zlib';
import test from 'ava';
import {build} from 'esbuild';
import {openTab, startChromium} from '../helpers/chromium.ts';
import {startDns} from '../helpers/dns.ts';
import {examplesIn, saveProgram} from '../helpers/examples.ts';
import {startGame} from '../helpers/game.ts';
import {prepareMaster, startMaster} from '../helpers/master.ts';
import {namespaceProblem, startMachine} from '../helpers/namespaces.ts';
import {musterPath, start, startMuster} from '../helpers/process.ts';
import {freePort, scratchDirectory} from '../helpers/scratch.ts';
import {until} from '../helpers/wait.ts';

/** Stands for the sockets of a real game, which keep its process running. */
const GAME_LOOP = 'setInterval(() => {}, 1000);';

const run = (t, code) => start(t, process.execPath, [saveProgram(code)], {cwd: scratchDirectory()});

function programsOfGuide(master) {
  const [server, updates, browser, rooms, page, lobby, friend, ...untested] = examplesIn(
    'game-guide.md',
    'js',
    master,
  );
  const [relay, ...untestedCommands] = examplesIn('game-guide.md', 'sh', master);
  return {
    server,
    updates,
    browser,
    rooms,
    page,
    lobby,
    friend,
    relay,
    untested: [...untested, ...untestedCommands],
  };
}

test('a dedicated server is listed, kept current, shown and taken away', async (t) => {
  const master = await startMaster(t);
  const {server, updates, browser, untested} = programsOfGuide(master);
  t.deepEqual(untested, []);
  t.true(server.split('\n').length <= 12);

  const first = run(t, server + GAME_LOOP);
  await master.listed(([entry]) => entry.Map === 'ex_docks' && entry.SQPStatus === 'online');
  t.like(await first.stop('SIGINT'), {code: 0, stderr: ''});
  await master.listed((servers) => servers.length === 0);

  run(t, server + updates);
  const entry = await master.listed(([listed]) => listed.SQPStatus === 'online' && listed);
  t.like(entry, {Map: 'ex_yard', Players: 1, Bots: 1, PlayersLastRound: 1, Tags: ['ranked']});
  t.regex((await run(t, browser).ended).stdout, /^Dockside on ex_yard: 7 free, [\d.]+ ms\n$/);
  const [listClient] = examplesIn('list-client.md', 'js', master);
  t.is((await run(t, listClient).ended).stdout, 'Dockside on ex_yard\n');
});

/** Bundles a program for browsers, and serves it as a page on an origin of its own. Returns the page's URL. */
async function servePage(t, code) {
  const {outputFiles} = await build({
    entryPoints: [saveProgram(code)],
    bundle: true,
    write: false,
    format: 'esm',
  });
  const site = createServer(({url}, response) => {
    if (url === '/main.js') response.setHeader('Content-Type', 'text/javascript').end(outputFiles[0].text);
    else
      response
        .setHeader('Content-Type', 'text/html')
        .end('<body><script type="module" src="/main.js"></script>');
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${site.address().port}/`;
}

test('a ws game with three rooms behind a name is listed, found by a page on another origin, and joined', async (t) => {
  const dns = await startDns(t, {'play.example.com': {A: ['127.0.0.1']}});
  const [master, browser, port] = await Promise.all([
    startMaster(t, {nginx: true, server: {dnsServers: dns.address}}),
    startChromium(t),
    freePort(),
  ]);
  const {rooms, page} = programsOfGuide(master);
  const onLoopback = rooms
    .replace('{port: 8080}', "{port: 8080, host: '127.0.0.1'}")
    .replaceAll('8080', port);
  const game = run(t, onLoopback);
  const playersByRoom = (servers) => Object.fromEntries(servers.map(({Room, Players}) => [Room, Players]));
  const isReady = ({Hostname, SQPStatus}) => Hostname === 'play.example.com' && SQPStatus === 'online';
  await master.listed((servers) => servers.filter(isReady).length === 3);

  const tab = await openTab(t, browser);
  await tab.goto(await servePage(t, page));
  await tab.getByText('Welcome to The blue table').waitFor();
  const servers = await master.listed((listed) => playersByRoom(listed).blue === 1 && listed);
  t.deepEqual(playersByRoom(servers), {red: 0, green: 0, blue: 1});
  t.is(game.stderr, '');
});

/** Returns all that a master serves from its folder, as one text. */
function publishedText({directory}) {
  return readdirSync(directory, {recursive: true})
    .map((name) => join(directory, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => (path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)))
    .join('\n');
}

async function joinsBehindRouter(t) {
  const router = await startMachine(t);
  const [home, internet] = await Promise.all([startMachine(t, router), startMachine(t, router)]);
  router.link('lan0', '192.168.77.1/24', home, '192.168.77.23/24');
  router.link('wan0', '198.51.100.77/24', internet, '198.51.100.1/24');
  home.run('ip route add default via 192.168.77.1');
  router.run(`echo 1 >/proc/sys/net/ipv4/ip_forward
    nft 'add table ip nat; add chain ip nat out { type nat hook postrouting priority 100; }'
    nft add rule ip nat out oifname wan0 masquerade`);

  // No checker runs, since these addresses are not on loopback.
  const master = await prepareMaster(t, {server: {port: '198.51.100.1:5001'}});
  master.url = 'http://198.51.100.1:5001';
  const muster = (machine, ...args) => machine.start(process.execPath, musterPath, ...args);
  await Promise.all(
    ['api', 'publisher'].map((role) =>
      muster(internet, role, '--config', master.config).printed(/"msg":"started"/),
    ),
  );

  const {lobby, friend} = programsOfGuide(master);
  const host = home.start(process.execPath, saveProgram(lobby + GAME_LOOP));
  const [, code] = await host.printed(/Tell your friends: (\w{8})\n/);
  const typed = `${code.slice(0, 4)}-${code.slice(4)}`.toLowerCase();
  const joinByCode = async () =>
    (await internet.start(process.execPath, saveProgram(friend), typed).ended).stdout;
  t.is(await joinByCode(), "Joining Ada's lobby through noray://relay.example.com/4f9c2a\n");

  const publicLobby = lobby.replace('Unlisted: true', 'Port: 47811').replace('Ada', 'Bob');
  await home.start(process.execPath, saveProgram(publicLobby)).ended;
  const published = await until(() => [publishedText(master)].find((text) => text.includes("Bob's lobby")));
  const entry = await internet.start('curl', '--silent', '--noproxy', '*', `${master.url}/join/${code}`)
    .ended;
  t.regex(entry.stdout, /Ada's lobby/);
  t.notRegex(published + entry.stdout, /198\.51\.100\.77|192\.168\.77\.23|"(IP|Port|SQPPort)":\s*["\d]/);
  t.false(published.includes("Ada's lobby") || published.includes(code));

  await host.stop('SIGINT');
  t.is(await joinByCode(), 'No lobby has that code.\n');

  // A server that does not hide shows that the router's address is the one that would have been published.
  await muster(home, 'announce', '--master', master.url, '--port', '7777', '--name', 'Open').ended;
  await until(() => publishedText(master).includes('"IP":"198.51.100.77"'));
}

const problem = namespaceProblem();
const title =
  'a host behind a masquerading router is found by its code, and its address is in no published byte';
if (problem) test.skip(`${title} (it needs network namespaces, ip and nft: ${problem})`, joinsBehindRouter);
else test(title, joinsBehindRouter);

test('a game that is not ours is listed for as long as the command runs beside it', async (t) => {
  const master = await startMaster(t);
  const {port} = await startGame(t, {Port: 7777, Name: 'Theirs', Map: 'docks'});
  const command = programsOfGuide(master).relay.replace('27015', port).trim().split(' ');
  t.deepEqual(command.slice(0, 2), ['npx', 'muster']);
  const relay = startMuster(t, command.slice(2));
  const entry = await master.listed(([listed]) => listed.SQPStatus === 'online' && listed);
  t.like(entry, {Name: 'Theirs', Map: 'docks', Port: 7777, Region: 'eu'});
  await relay.stop();
  await master.listed((servers) => servers.length === 0);
});
