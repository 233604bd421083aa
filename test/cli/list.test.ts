import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {gzipSync} from 'node:zlib';
import test from 'ava';
import {startGame} from '../helpers/game.ts';
import {runMuster, startMuster} from '../helpers/process.ts';
import {scratchDirectory} from '../helpers/scratch.ts';
import {entry, listFile, scriptedMaster} from '../helpers/scripted-master.ts';

const SERVERS = [
  entry('quiet', {
    Name: 'Café Zürich',
    Country: 'DE',
    Version: '1',
    Custom: {rules: {pvp: true}, level: 3},
    Game: 'ex',
    Map: 'docks',
    Players: 0,
    MaxPlayers: 8,
    Tags: ['a', 'b'],
  }),
  entry('busy', {
    IP: '::1',
    Game: '^1ex',
    Country: 'GB',
    Players: 8,
    MaxPlayers: 8,
    IsOfficial: true,
    HasPassword: true,
  }),
  entry('other', {Game: 'why', Version: '2', Players: 3, SQPStatus: 'offline'}),
];

const namesOf = ({stdout}) => JSON.parse(stdout).servers.map(({Name}) => Name);

test('the list is a table, from a master that redirects and compresses', async (t) => {
  const master = await scriptedMaster(t);
  master.answer = (response, {url}) =>
    url === '/list.json'
      ? response.writeHead(301, {Location: '/moved'}).end()
      : response
          .writeHead(200, {'Content-Encoding': 'gzip'})
          .end(gzipSync(JSON.stringify(listFile(SERVERS))));
  t.like(await runMuster(t, ['list', `${master.url}/list.json`]), {
    code: 0,
    stderr: '',
    stdout: `NAME         GAME  MAP    PLAYERS  ADDRESS         ID                STATUS
busy         ex               8/8  [::1]:7777      busy____________  online, official, password
Café Zürich  ex    docks      0/8  127.0.0.1:7777  quiet___________  online
other        why                3  127.0.0.1:7777  other___________  offline
3 servers from ${master.url}
`,
  });
});

test('flags filter, sort and limit', async (t) => {
  const {url} = await scriptedMaster(t, {'list.json': listFile(SERVERS)});
  for (const [flags, names] of [
    ['--game EX --not-full', ['Café Zürich']],
    ['--no-password --not-empty --game-version 2', ['other']],
    ['--search zurich --tag a --tag b', ['Café Zürich']],
    ['--game-version 1 --game-version 2', ['Café Zürich', 'other']],
    ['--custom rules.pvp=true --custom level=2 --custom level=3', ['Café Zürich']],
    ['--country germany', ['Café Zürich']],
    ['--country uk', ['busy']],
    ['--sort name --reverse --limit 1', ['Café Zürich']],
  ]) {
    t.deepEqual(namesOf(await runMuster(t, ['list', url, '--json', ...flags.split(' ')])), names, flags);
  }
});

test("with --ping, a server's own answer decides whether it is full", async (t) => {
  const {port} = await startGame(t, {Port: 7777, Name: 'Dockside', Players: 7, MaxPlayers: 8});
  const listed = entry('Dockside', {QueryProtocol: 'a2s', SQPPort: port, Players: 8, MaxPlayers: 8});
  const {url} = await scriptedMaster(t, {'list.json': listFile([listed])});
  t.regex((await runMuster(t, ['list', url, '--ping', '--not-full'])).stdout, /^Dockside +7\/8 +\d+ ms /m);
});

test('--watch prints each change, and says when the master is gone', async (t) => {
  const master = await scriptedMaster(t, {'list.json': listFile([entry('first')])});
  const watch = startMuster(t, ['list', master.url, '--watch', '--json', '--interval', '0.1']);
  await watch.printed(/"first"/);
  master.files['list.json'] = listFile([entry('second')], {Revision: 11});
  await watch.printed(/"second"/);
  master.answer = (response) => response.destroy();
  await watch.printed(/"stale":true.*\n/);
  const lines = watch.stdout.trim().split('\n');
  t.deepEqual(lines.map((stdout) => namesOf({stdout})).slice(0, 3), [['first'], ['second'], ['second']]);
});

test('--interval implies --watch', async (t) => {
  const master = await scriptedMaster(t, {'list.json': listFile([entry('first')])});
  const watch = startMuster(t, ['list', master.url, '--interval', '0.1']);
  await watch.printed(/first/);
  master.files['list.json'] = listFile([entry('second')], {Revision: 11});
  t.truthy(await watch.printed(/second/));
});

test('with no master the command fails in one line, unless --cache has a list', async (t) => {
  const master = await scriptedMaster(t, {'list.json': listFile(SERVERS)});
  const cached = ['list', master.url, '--cache', scratchDirectory()];
  await runMuster(t, cached);
  master.answer = (response) => response.writeHead(200, {'Content-Encoding': 'gzip'}).end('not gzip');
  const failed = await runMuster(t, ['list', master.url]);
  t.is(failed.code, 1);
  t.regex(failed.stderr, /^muster: No master gave a list: .*\n$/);
  const {code, stdout, stderr} = await runMuster(t, cached);
  t.is(code, 0);
  t.regex(stdout, /3 servers/);
  t.regex(stderr, /No master gave a newer list, so this is the one from \d+ s ago/);
});

test('learned masters are remembered by default, and the list is not', async (t) => {
  const second = await scriptedMaster(t, {'list.json': listFile([entry('second')])});
  const primary = await scriptedMaster(t, {'list.json': listFile([], {Masters: [second.url]})});
  const env = {XDG_CACHE_HOME: scratchDirectory()};
  const list = () => runMuster(t, ['list', primary.url, '--json'], {env});
  await list();
  primary.stop();
  t.deepEqual(namesOf(await list()), ['second']);
  second.stop();
  t.is((await list()).code, 1);
});

test('a filter that can match nothing says why', async (t) => {
  const {url} = await scriptedMaster(t, {'list.json': listFile([entry('a')])});
  const list = (...flags) => runMuster(t, ['list', url, ...flags]);
  t.regex((await list('--country', 'Germny')).stderr, /nearest to "Germny" is Germany/);
  t.regex((await list('--country', 'DE')).stderr, /needs a GeoIP file/);
  t.regex((await list('--custom', 'ranked')).stderr, /key=value/);
});

test('a cache that cannot be written is told of once, and the list is still printed', async (t) => {
  const {url} = await scriptedMaster(t, {'list.json': listFile(SERVERS)});
  const file = join(scratchDirectory(), 'file');
  writeFileSync(file, '');
  const {code, stdout, stderr} = await runMuster(t, ['list', url, '--cache', file]);
  t.deepEqual([code, stderr], [0, `muster: Cannot write to --cache ${file}: it is not a folder.\n`]);
  t.regex(stdout, /3 servers/);
});

test('https to a port that speaks plain HTTP fails in one line that suggests http://', async (t) => {
  const {url} = await scriptedMaster(t);
  t.regex((await runMuster(t, ['list', url.replace('http:', 'https:')])).stderr, /^.*try http:.*\n$/);
});
