// What only Godot's kit has: quitting, scene changes, the browser scene and the example game.
import {execFileSync} from 'node:child_process';
import {lookup} from 'node:dns/promises';
import {readFileSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:https';
import {join} from 'node:path';
import test from 'ava';
import {startDriver} from '../engines/driver.ts';
import {prepareProject} from '../engines/godot/project.ts';
import {startMaster} from '../helpers/master.ts';
import {startMachine} from '../helpers/namespaces.ts';
import {startPingResponder} from '../helpers/ping-responder.ts';
import {start} from '../helpers/process.ts';
import {freePort} from '../helpers/scratch.ts';
import {changesFile, entry, listFile, namesIn, scriptedMaster} from '../helpers/scripted-master.ts';
import {shared} from '../helpers/shared.ts';
import {until} from '../helpers/wait.ts';

const project = prepareProject();
const startKit = (t) => startDriver(t, {name: 'Godot', driver: () => project.command('driver.gd')});
const sharedMaster = shared(test, (t) => startMaster(t));
const run = (t, [command, ...args], ...more) => start(t, command, [...args, ...more]);

test.serial('players find the dedicated server in the browser, filter, ping and join it', async (t) => {
  const master = await sharedMaster();
  const Port = await freePort();
  const server = start(t, join(project.path, 'example/run-server'), [master.url, String(Port)]);
  const SQPPort = (await startPingResponder(t)).port;
  await master.post({Port: 1, SQPPort, Name: 'Another server', Game: 'dots'});
  await master.post({Port: 2, SQPPort, Name: 'Another game in the meadow', Game: 'chess'});
  await master.listed((servers) => servers.filter(({SQPStatus}) => SQPStatus === 'online').length === 3);

  const play = (choice) => run(t, project.command('player.gd'), `--master=${master.url}`, choice);
  const first = play('--search=MEADOW');
  await first.printed(/joined/);
  t.regex(first.stdout, /rows: 2\nrow: Dots in the meadow \| meadow \| Free roam \| 0\/8 \| \d+\n/);
  const room = {Port, Room: 'friends', Name: 'Friends', Game: 'dots', QueryProtocol: 'none', Unlisted: true};
  await play(`--code=${(await master.post(room)).json.joinCode}`).printed(/sees another player/);
  await master.listed((servers) => servers.some((listed) => listed.Port === Port && listed.Players === 2));
  t.is(first.stderr + server.stderr, '');
});

test.serial(
  'a listen server on another machine is found by broadcast and joined, with no master',
  async (t) => {
    const host = await startMachine(t);
    const guest = await startMachine(t, host);
    host.link('cable', '192.168.77.1/24', guest, '192.168.77.2/24');
    host.start(...project.command('player.gd'), '--host');
    const player = guest.start(...project.command('player.gd'), '--lan', '--search=192.168.77.1');
    await player.printed(/sees another player/);
    t.regex(player.stdout, /row: Dots in the meadow \| meadow \| Free roam \| 1\/8 \| LAN/);
  },
);

test.serial('a change of scene keeps a server listed, and quit() takes it off', async (t) => {
  const master = await scriptedMaster(t);
  const game = await startKit(t);
  const events = () => master.posts.map(({body}) => body.Event ?? 'timed');
  await game.announce([master.url], {Port: 7777, Name: 'Bell\u0007 \v \\v'});
  await until(() => master.posts.length === 1);
  t.is(master.posts[0].body.Name, 'Bell\u0007 \v \\v');
  await game.tell('reenter');
  await until(() => master.posts.length === 3);
  await game.tell('update', {status: {Port: 7778}});
  await until(() => master.posts.length === 5);
  await game.tell('quit');
  await until(() => master.posts.length === 6);
  t.deepEqual(events(), ['timed', 'shutdown', 'timed', 'shutdown', 'timed', 'shutdown']);
  t.deepEqual(
    master.posts.map(({body}) => body.Port),
    [7777, 7777, 7777, 7777, 7778, 7778],
  );
});

test.serial('a game quits cleanly while its master is silent', async (t) => {
  const master = await scriptedMaster(t);
  master.answer = () => {};
  const script = `extends SceneTree
func _initialize() -> void:
	var announcer := MusterAnnouncer.new()
	announcer.masters = ["${master.url}"]
	var browser: MusterBrowser = load("res://addons/muster/browser/server_browser.tscn").instantiate()
	browser.masters = announcer.masters
	browser.lan = false
	root.add_child(announcer)
	root.add_child(browser)
	while not FileAccess.file_exists("res://quit-now"):
		await process_frame
	quit()
`;
  writeFileSync(join(project.path, 'quitter.gd'), script);
  const game = run(t, project.command('quitter.gd'));
  await until(() => master.posts.length === 1 && master.requests.includes('list.json'));
  writeFileSync(join(project.path, 'quit-now'), '');
  t.like(await game.ended, {code: 0, stderr: ''});
  t.is(master.posts.at(-1).body.Event, 'shutdown');
});

test.serial('a master is reached at an IPv6 address, and a silent one is passed over', async (t) => {
  const silent = await scriptedMaster(t);
  silent.answer = () => {};
  const master = await scriptedMaster(t, {'list.json': listFile([entry('Six')])}, '::1');
  const game = await startKit(t);
  await game.announce([master.url], {Port: 7777, Name: 'Six'});
  t.is((await until(() => master.posts[0])).from, '::1');
  await game.browse([silent.url, `${master.url}/list.json`]);
  t.like(await game.ask('refresh'), {master: master.url, source: 'master'});
});

test.serial('a list catches up through wider change files, and an unchanged file is not sent', async (t) => {
  const master = await scriptedMaster(t, {'list.json': listFile([entry('Old'), entry('Bad', {Port: 'x'})])});
  const player = await startKit(t);
  await player.browse([master.url]);
  await player.tell('refresh');
  const narrowest = changesFile(12, 13, {Wider: [{Seconds: 40, Since: 9}], Removed: [entry('Old').ID]});
  const mended = [{ID: entry('Bad').ID, Port: 7777}];
  master.files['changes/5.json'] = narrowest;
  master.files['changes/40.json'] = changesFile(9, 12, {Servers: [entry('New')], Changed: mended});
  t.deepEqual(namesIn(await player.ask('refresh')), ['Bad', 'New']);
  t.deepEqual(master.requests, ['list.json', 'changes/5.json', 'changes/40.json']);

  const sent = [];
  master.answer = (response, {headers}) => {
    sent.push(headers['if-none-match']);
    response.writeHead(sent.at(-1) ? 304 : 200, {ETag: '"13"'}).end(JSON.stringify(narrowest));
  };
  await player.tell('refresh');
  t.like(await player.ask('refresh'), {source: 'master', servers: [{Name: 'New'}, {Name: 'Bad'}]});
  t.deepEqual(sent, [undefined, '"13"']);
});

test.serial("a description's own tags style it, and Godot's stay text", async (t) => {
  const game = await startKit(t);
  const foreign = '[img]res://icon.svg[/img] [url=https://example.invalid]here[/url] [lb] [font_size=999]';
  const description = `[/B][B]Rules[/S][/B][LF][COLOR=#000000]${foreign}[/COLOR][LIST][*]one[/LIST]`;
  t.is((await game.ask('describe', {description})).text, `Rules\n${foreign}\n• one\n`);
});

test.serial(
  'an https master is reached over both IP families, and only under the name in its certificate',
  async (t) => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(project.path, name));
    const options = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost'.split(' ');
    execFileSync('openssl', [...options, '-keyout', key, '-out', cert], {stdio: 'pipe'});
    writeFileSync(join(project.path, 'override.cfg'), `[network]\ntls/certificate_bundle_override="${cert}"`);
    const posts = new Map();
    const port = await freePort();
    const addresses = new Set((await lookup('localhost', {all: true})).map(({address}) => address));
    for (const address of addresses) {
      const server = createServer({key: readFileSync(key), cert: readFileSync(cert)}, (request, response) => {
        posts.set(address, [request.socket.servername, request.headers.host]);
        response.end('{"status":"success"}');
      }).listen(port, address);
      t.teardown(() => server.close().closeAllConnections());
    }
    const game = await startKit(t);
    await game.announce([`https://localhost:${port}`, `https://127.0.0.1:${port}`], {
      Port: 7777,
      Name: 'Safe',
    });
    await game.askUntil('state', ({warnings}) => warnings.length > 0 && posts.size === addresses.size);
    t.deepEqual((await game.ask('state')).warnings, ['unreachable']);
    for (const post of posts.values()) t.deepEqual(post, ['localhost', `localhost:${port}`]);
  },
);
