import fs from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {startMaster} from '../../helpers/master.ts';
import {runMuster, startMuster} from '../../helpers/process.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';

function prepare(t) {
  const cwd = scratchDirectory();
  fs.writeFileSync(join(cwd, 'config.ini'), '');
  const [keys, bans] = [join(cwd, 'whitelist.json'), join(cwd, 'bans.json')];
  return {cwd, keys, bans, muster: (...args) => runMuster(t, args, {cwd})};
}

const read = (path) => JSON.parse(fs.readFileSync(path));
const modeOf = (path) => fs.statSync(path).mode & 0o777;

test('keys are made, given, listed without being shown, and removed', async (t) => {
  const {cwd, keys, muster} = prepare(t);
  const made = (await muster('key', 'add')).stdout;
  t.regex(made, /^[0-9a-f]{48}\n$/);
  const piped = startMuster(t, ['key', 'add', '-'], {cwd});
  piped.child.stdin.end('short-key\r\n');
  t.regex((await piped.ended).stderr, /can be guessed/);
  t.regex((await muster('key', 'add', 'short-key')).stderr, /already/);
  t.deepEqual([read(keys), modeOf(keys)], [[made.trim(), 'short-key'], 0o600]);

  const {stdout} = await muster('key', 'list');
  t.regex(stdout, /^FINGERPRINT +KEY\n\w{12} +\w{4}…\n\w{12} +sh…\n$/);
  const [first] = JSON.parse((await muster('key', 'list', '--json', '--reveal')).stdout);
  t.is(first.key, made.trim());

  await muster('key', 'remove', first.fingerprint);
  t.deepEqual(read(keys), ['short-key']);
  const missing = await muster('key', 'remove', made);
  t.is(missing.code, 1);
  t.false(missing.stderr.includes(made.trim()));
});

test('bans are added, replaced, listed harmlessly and removed', async (t) => {
  const {bans, muster} = prepare(t);
  const reason = 'spam\u001b[2J\u009b\u202e\n😀';
  fs.writeFileSync(
    bans,
    JSON.stringify(['203.0.113.9/24', {target: '192.0.2.1', reason, until: '2020-01-01'}]),
  );
  const beforeMs = Date.now();
  await muster('ban', 'add', '203.0.113.0/24', '--until', '2h', '--reason', 'again');
  await muster('ban', 'add', '-J3kq0Zr8wT1xVbA', '--until', '2999-01-01T12:00+0200');

  const json = (await muster('ban', 'list', '--json')).stdout;
  const listed = JSON.parse(json);
  t.like(listed, [
    {target: '192.0.2.1', reason, inForce: false},
    {target: '203.0.113.0/24', reason: 'again', inForce: true},
    {target: '-J3kq0Zr8wT1xVbA', until: '2999-01-01T10:00:00Z'},
  ]);
  const startMs = Date.parse(listed[1].until) - 7_200_000;
  t.true(startMs >= beforeMs && startMs <= Date.now() + 1000);
  const table = (await muster('ban', 'list')).stdout;
  t.regex(table, /^192\.0\.2\.1 +2020-01-01 \(ended\) +spam/m);
  for (const character of '\u001b\u009b\u202e') t.false((table + json).includes(character));

  await muster('ban', 'remove', '203.0.113.77/24');
  t.is(read(bans).length, 2);
});

test('an ID that starts like the flag -V or -h is banned too', async (t) => {
  const {bans, muster} = prepare(t);
  const targets = ['-V3kq0Zr8wT1xVbA', '-h3kq0Zr8wT1xVbA'];
  for (const target of targets) await muster('ban', 'add', target);
  t.deepEqual(
    read(bans).map(({target}) => target),
    targets,
  );
});

test('everyone can be banned with --force, and a ban with no end is listed as forever', async (t) => {
  const {muster} = prepare(t);
  await muster('ban', 'add', '0.0.0.0/0', '--force');
  t.regex((await muster('ban', 'list')).stdout, /^0\.0\.0\.0\/0 +forever/m);
});

test('a mistake is one line, and changes nothing', async (t) => {
  const {cwd, muster} = prepare(t);
  for (const [args, message] of [
    [['ban', 'add', 'example.com'], /is not an address, a CIDR range/],
    [['ban', 'add', '192.0.2.1', '--until', '3M'], /--until must be a duration/],
    [['ban', 'add', '192.0.2.1', '--until', '2020-01-01'], /not in the future/],
    [['ban', 'add', '0.0.0.0/0'], /every IPv4 server.*--force/],
    [['ban', 'add', '2001:db8::/0'], /::\/0 would ban every IPv6 server/],
    [['ban', 'remove', '192.0.2.1'], /no ban of exactly 192\.0\.2\.1/],
    [['key', 'add', 'a\u001bb'], /control character U\+001B/],
    [['key', 'add', '--config', 'other.ini'], /no such file/],
  ]) {
    const {code, stderr} = await muster(...args);
    t.deepEqual([code, stderr.split('\n').length], [1, 2]);
    t.regex(stderr, message);
  }
  t.deepEqual(fs.readdirSync(cwd), ['config.ini']);
});

test('a file that cannot be parsed is not touched', async (t) => {
  const {cwd, keys, bans, muster} = prepare(t);
  for (const path of [keys, bans]) fs.writeFileSync(path, '["192.0.2.1",]');
  t.like(await muster('key', 'add'), {code: 1, stdout: ''});
  t.regex((await muster('ban', 'add', '192.0.2.2')).stderr, /bans\.json: it is not JSON/);
  for (const path of [keys, bans]) t.is(fs.readFileSync(path, 'utf8'), '["192.0.2.1",]');
  t.is(fs.readdirSync(cwd).length, 3);
});

test('commands that run at once lose nothing', async (t) => {
  const {bans, muster} = prepare(t);
  // A long file makes each edit long enough to overlap the others.
  fs.writeFileSync(bans, JSON.stringify(Array.from({length: 10_000}, (_, port) => `192.0.2.1:${port + 1}`)));
  const results = await Promise.all([1, 2, 3, 4, 5].map((host) => muster('ban', 'add', `203.0.113.${host}`)));
  t.deepEqual(
    results.map(({code}) => code),
    [0, 0, 0, 0, 0],
  );
  t.is(read(bans).length, 10_005);
});

test('a lock left by a killed command is named', async (t) => {
  const {bans, muster} = prepare(t);
  fs.writeFileSync(`${bans}.lock`, '');
  fs.utimesSync(`${bans}.lock`, 1, 1);
  t.regex((await muster('ban', 'add', '192.0.2.1')).stderr, /delete .*bans\.json\.lock/);
});

test('a file keeps its mode, its owner and its link', async (t) => {
  const {cwd, keys, bans, muster} = prepare(t);
  const [uid, gid] = process.getuid() === 0 ? [1234, 2345] : [process.getuid(), process.getgid()];
  const shared = join(scratchDirectory(), 'shared.json');
  fs.writeFileSync(shared, '[]');
  fs.chmodSync(shared, 0o640);
  fs.symlinkSync(shared, bans);
  for (const path of [shared, join(cwd, 'config.ini')]) fs.chownSync(path, uid, gid);

  await Promise.all([muster('ban', 'add', '192.0.2.1'), muster('key', 'add')]);
  t.deepEqual([read(shared), modeOf(shared)], [[{target: '192.0.2.1'}], 0o640]);
  for (const path of [shared, keys]) t.like(fs.statSync(path), {uid, gid});
});

test('an edit in a folder with no master says so', async (t) => {
  const {stderr} = await runMuster(t, ['ban', 'add', '2001:db8::1'], {cwd: scratchDirectory()});
  t.regex(stderr, /pass --config[^]*2001:db8:0:0::\/64/);
});

test('a ban says which servers it matches, and refuses a name or a query port', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  // The second name could be an ID, since it has 16 letters.
  for (const [index, Name] of ['SomeName', 'SixteenLetterOne', 'Third'].entries())
    await master.post({Name, Port: 7777 + index, SQPPort: 27015 + index}, {from: '127.8.0.1'});
  const servers = await master.listed((servers) => servers.length === 3 && servers);
  const idOf = (name) => servers.find(({Name}) => Name === name).ID;
  const ban = (...args) => runMuster(t, ['ban', 'add', '--config', master.config, ...args]);

  for (const [target, name, reason] of [
    ['somename', 'SomeName', /is a name/],
    ['SixteenLetterOne', 'SixteenLetterOne', /is a name/],
    ['127.8.0.1:27017', 'Third', /is a query port.*127\.8\.0\.1:7779/],
  ]) {
    const {code, stderr} = await ban(target);
    t.deepEqual([code, stderr.includes(idOf(name))], [1, true]);
    t.regex(stderr, reason);
  }
  t.false(fs.existsSync(join(master.home, 'bans.json')));
  t.regex((await ban('127.8.0.1:27017', '--force')).stderr, /is banned[^]*matches no listed server/);
  t.regex(
    (await ban('--', idOf('Third'))).stderr,
    /matches 1 listed server: "Third" \(127\.8\.0\.1:7779, ID /,
  );
  await master.listed((servers) => servers.length === 2);
  t.regex((await ban('127.8.0.0/24')).stderr, /matches 2 listed servers/);

  fs.appendFileSync(master.config, 'typo=1\n');
  t.regex((await ban('127.8.1.1')).stderr, /is banned[^]*matches is not known: .*typo/);
});
