import {mkdirSync, readFileSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {startMaster} from '../helpers/master.ts';
import {start} from '../helpers/process.ts';
import {scratchDirectory} from '../helpers/scratch.ts';

const root = join(import.meta.dirname, '../..');
const readPage = (name) => readFileSync(join(root, 'docs', name), 'utf8');

/** A page's code, pointed at `master`, and with the query host kept to a free port on loopback. */
function examplesIn(page, language, master) {
  const blocks = readPage(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms'));
  return [...blocks].map(([, code]) =>
    code
      .replaceAll('http://127.0.0.1:5001', master.url)
      .replace(
        'QueryHost.start(status)',
        "QueryHost.start(status, {address: '127.0.0.1', port: 0, lan: false})",
      ),
  );
}

test("the guide's examples list a game, keep it current, show it and take it away", async (t) => {
  const master = await startMaster(t);
  const cwd = scratchDirectory();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/muster-masterserver'), 'junction');
  const run = (code) => start(t, process.execPath, ['--input-type=module', '-e', code], {cwd});
  const [server, updates, browser, ...untested] = examplesIn('game-guide.md', 'js', master);
  t.deepEqual(untested, []);
  t.true(server.split('\n').length <= 12);

  const ownSocket = "(await import('node:dgram')).createSocket('udp4').bind(0, '127.0.0.1');";
  const first = run(server + ownSocket);
  await master.listed(([entry]) => entry.Map === 'ex_docks' && entry.SQPStatus === 'online');
  t.like(await first.stop('SIGINT'), {code: 0, stderr: ''});
  await master.listed((servers) => servers.length === 0);

  run(server + updates);
  const entry = await master.listed(([listed]) => listed.SQPStatus === 'online' && listed);
  t.like(entry, {Map: 'ex_yard', Players: 1, Bots: 1, PlayersLastRound: 1, Tags: ['ranked']});
  t.regex((await run(browser).ended).stdout, /^Dockside on ex_yard: 7 free, [\d.]+ ms\n$/);
  const [listClient] = examplesIn('list-client.md', 'js', master);
  t.is((await run(listClient).ended).stdout, 'Dockside on ex_yard\n');
});

test('the curl examples list a server, show it and remove it', async (t) => {
  // With no checker, nothing is sent to the example's default query port.
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  const [mapLoad, list, shutdown] = examplesIn('other-engines.md', 'sh', master)[0].split('\n');
  const run = async (line) =>
    JSON.parse((await start(t, 'sh', ['-c', line], {env: {no_proxy: '*'}}).ended).stdout);
  t.deepEqual(await run(mapLoad), {status: 'success'});
  await master.listed((servers) => servers.length === 1);
  t.like((await run(list)).Servers, [{Name: 'Dockside'}]);
  t.deepEqual(await run(shutdown), {status: 'success'});
  await master.listed((servers) => servers.length === 0);
});
