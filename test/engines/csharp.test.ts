import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {examplesIn} from '../helpers/examples.ts';
import {startMaster} from '../helpers/master.ts';
import {start} from '../helpers/process.ts';
import {scratchDirectory} from '../helpers/scratch.ts';
import {entry, listFile, scriptedMaster} from '../helpers/scripted-master.ts';
import {shared} from '../helpers/shared.ts';
import {until} from '../helpers/wait.ts';
import {compile, compileDriver, kitFolder} from './csharp/compile.ts';
import {startDriver} from './driver.ts';
import {testKit} from './scenarios.ts';

const kit = {
  name: 'C#',
  driver: shared(test, compileDriver),
  example: join(kitFolder, 'example/run-server'),
  catchesSigterm: true,
};
testKit(test, kit);

test("the guide's examples list a server, show it and take it away", async (t) => {
  const master = await startMaster(t);
  const [listing, quitting, browsing, ...untested] = examplesIn('csharp.md', 'csharp', master);
  t.deepEqual(untested, []);
  const folder = scratchDirectory();
  const source = join(folder, 'Game.cs');
  const steps = [
    listing.replace('Responder(status)', 'Responder(status, 0, System.Net.IPAddress.Loopback, lan: false)'),
    browsing,
    quitting,
  ].join('Console.ReadLine();');
  const main = `static void Main() => Run().Wait(); static async System.Threading.Tasks.Task Run() { ${steps} }`;
  writeFileSync(source, `using System; using Muster; class Game { ${main} }`);

  const [mono, program] = await compile(t, source);
  const game = start(t, mono, [program], {env: {XDG_DATA_HOME: folder, no_proxy: '*'}});
  await master.listed(([server]) => server.Players === 3 && server.SQPStatus === 'online');
  game.child.stdin.end('\n\n');
  const {stdout, stderr} = await game.ended;
  t.regex(stdout, /^Dockside on ex_docks: 3 playing, \d+ ms\n$/, stderr);
  await master.listed((servers) => servers.length === 0, 10_000);
});

test("a stranger's markup reaches a label as text", async (t) => {
  const Name = '^1<size=900>Big\u0007\u202e \\u003cb>';
  const Description = '[B]Rules[/B][LF][\u200bLF] <b>only[LIST][*]one[*]two[/LIST]';
  const master = await scriptedMaster(t, {'list.json': listFile([entry('Rogue', {Name, Description})])});
  const player = await startDriver(t, kit);
  await player.browse([master.url]);
  await player.tell('refresh');
  t.deepEqual((await player.ask('shown')).texts, [
    ['‹size=900›Big ∖u003cb›', 'Rules\n[LF] ‹b›only\none\ntwo'],
  ]);
});

test('a file that is cut short, endlessly nested or of the wrong shape is no list', async (t) => {
  const master = await scriptedMaster(t);
  const player = await startDriver(t, kit);
  await player.browse([master.url]);
  const whole = JSON.stringify(listFile([entry('Good')]));
  const wrongShape = JSON.stringify(listFile({}));
  for (const body of ['', whole.slice(0, -9), '['.repeat(100_000), '{"a":"\\uZZZZ"}', wrongShape]) {
    master.answer = (response) => response.end(body);
    t.deepEqual(await player.ask('refresh'), {error: 'no_master'});
  }
});

test('an unchanged list is confirmed by its ETag, and a silent master holds nobody up', async (t) => {
  const [silent, master] = [await scriptedMaster(t), await scriptedMaster(t)];
  silent.answer = () => {};
  const list = listFile([entry('Good')]);
  const tags = [];
  master.answer = (response, {url, headers}) => {
    tags.push(headers['if-none-match']);
    if (tags.at(-1)) return response.writeHead(304).end();
    const file = url === '/list.json' ? list : {...list, Since: list.Revision, Servers: []};
    response.setHeader('ETag', 'W/"one"').end(JSON.stringify(file));
  };
  const player = await startDriver(t, kit);
  await player.browse([silent.url, master.url]);
  for (let round = 0; round < 3; round++)
    t.like(await player.ask('refresh'), {master: master.url, source: 'master', servers: [{Name: 'Good'}]});
  t.deepEqual(tags, [undefined, undefined, 'W/"one"']);
});

test('a server that moves to another port takes its old entry away first', async (t) => {
  const master = await scriptedMaster(t);
  const game = await startDriver(t, kit);
  await game.announce([master.url.replace('127.0.0.1', 'localhost')], {Port: 7777, Name: 'Mover'});
  await until(() => master.posts.length === 1);
  await game.tell('update', {status: {Port: 7778}});
  await until(() => master.posts.length === 3);
  const [first, shutdown, moved] = master.posts.map(({body}) => body);
  t.deepEqual(shutdown, {Event: 'shutdown', Port: 7777, Secret: first.Secret});
  t.is(moved.Port, 7778);
});
