import fs from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {findProgram} from '../../../scripts/find-program.js';
import {request} from '../../helpers/http.ts';
import {runNginx} from '../../helpers/nginx.ts';
import {runMuster, start} from '../../helpers/process.ts';
import {freePort, scratchDirectory} from '../../helpers/scratch.ts';

const UNITS = ['api', 'publisher', 'checker'].map((role) => `muster-${role}.service`);
const AWKWARD = `my 100%n "master" it's\\é`;

async function init(t, name = 'muster', ...flags) {
  const home = join(scratchDirectory(), name);
  const result = await runMuster(t, ['init', home, ...flags]);
  const read = (file) => fs.readFileSync(join(home, file), 'utf8');
  function configure(values) {
    // Of two sections that have a key of one name, the first is meant.
    const set = (text, [key, value]) => text.replace(new RegExp(`^${key}=.*`, 'm'), `${key}=${value}`);
    fs.writeFileSync(join(home, 'config.ini'), Object.entries(values).reduce(set, read('config.ini')));
  }
  return {...result, home, read, configure};
}

test('secrets are private, and the list is in memory that outlives the publisher', async (t) => {
  const {code, stdout, home, read} = await init(t, 'muster', '--user', 'games');
  t.is(code, 0);
  const modes = ['config.ini', 'whitelist.json', '.'].map(
    (name) => fs.statSync(join(home, name)).mode & 0o777,
  );
  t.deepEqual(modes, [0o600, 0o600, 0o755]);
  t.regex(read('nginx-site.conf'), /root "\/run\/muster";/);
  t.regex(read(UNITS[1]), /^RuntimeDirectory=muster$[^]*^RuntimeDirectoryPreserve=yes$/m);
  t.notRegex(read(UNITS[0]), /RuntimeDirectory/, 'stopping the API would remove the list');
  for (const unit of UNITS) t.regex(read(unit), /^User=games$[^]*^ProtectSystem=strict$/m);
  t.regex(stdout, /useradd .* games[^]*--user games --force[^]*systemctl enable[^]*muster doctor/);
});

test('a second run keeps every file; --force replaces only what is generated, and says so', async (t) => {
  const {home, read, configure} = await init(t);
  configure({url: 'mysql://muster:hunter2@127.0.0.1/muster', publicUrl: 'https://master.example.com'});
  fs.writeFileSync(join(home, 'whitelist.json'), '["mine"]');
  const snapshot = (names) => names.map(read);
  const [own, generated] = [
    ['config.ini', 'whitelist.json', 'bans.json'],
    ['nginx-site.conf', ...UNITS],
  ];
  const before = [snapshot(own), snapshot(generated)];

  t.regex((await runMuster(t, ['init', home])).stdout, /^Kept .*nginx-site\.conf, which differs.*--force/m);
  t.deepEqual([snapshot(own), snapshot(generated)], before);

  const {stdout} = await runMuster(t, ['init', home, '--force']);
  t.is(stdout.match(/^Replaced /gm).length, 4);
  t.deepEqual(snapshot(own), before[0]);
  t.regex(read('nginx-site.conf'), /master\.example\.com/);
  t.notRegex(read(UNITS[0]), /ReadWritePaths/, 'on MySQL the API writes nothing');
  t.notRegex(stdout + snapshot(generated).join(), /hunter2/);
});

test("the units' commands and the site make a master, in a folder with an awkward name", async (t) => {
  const {home, read, configure} = await init(t, AWKWARD);
  const [port, listen] = [await freePort(), await freePort()];
  configure({port, listen: `127.0.0.1:${listen}`, directory: 'data/www'});
  await runMuster(t, ['init', home, '--force']);
  t.true(read(UNITS[1]).includes(String.raw`/my 100%%n \"master\" it's\\é/data/www"`));

  const [, publisher] = await Promise.all(
    UNITS.map(async (unit) => {
      const words = /^ExecStart=(.*)/m.exec(read(unit))[1].match(/"(\\.|[^"\\])*"/g);
      const [command, ...args] = words.map((word) => JSON.parse(word).replaceAll('%%', '%'));
      const role = start(t, command, args, {cwd: '/'});
      await role.printed(/"msg":"started"/);
      return role;
    }),
  );
  await runNginx(t, read('nginx-site.conf'), listen);
  await publisher.stop();
  t.deepEqual((await request(`http://127.0.0.1:${listen}/list.json`)).json.Servers, []);
});

const analyze = findProgram('systemd-analyze');
(analyze ? test : test.skip)('systemd-analyze finds nothing wrong with the units', async (t) => {
  const {home} = await init(t, AWKWARD);
  const {code, stderr} = await start(t, analyze, ['verify', ...UNITS.map((unit) => join(home, unit))]).ended;
  t.is(code, 0);
  t.notRegex(stderr, /muster/);
});

test('a name that would break out of a unit or the site is refused before anything is written', async (t) => {
  for (const args of [['a\nExecStartPre=x'], ['a$b'], ['fine', '--user', 'root\nUser=x']]) {
    const {code, stderr, home} = await init(t, ...args);
    t.deepEqual([code, stderr.split('\n').length, fs.existsSync(home)], [1, 2, false]);
  }
});

test('--force keeps the user of the existing units, unless --user names another', async (t) => {
  const {home, read, configure} = await init(t, 'muster', '--user', 'games');
  configure({url: 'mysql://muster@127.0.0.1/muster'});
  t.regex((await runMuster(t, ['init', home, '--force'])).stdout, /^Replaced .*muster-api[^]*chown games:/m);
  for (const unit of UNITS) t.regex(read(unit), /^User=games$/m);
  await runMuster(t, ['init', home, '--force', '--user', 'muster']);
  for (const unit of UNITS) t.regex(read(unit), /^User=muster$/m);
});
