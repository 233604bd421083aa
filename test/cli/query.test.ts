import test from 'ava';
import {formatTable} from '../../cli/table.ts';
import {runMuster} from '../helpers/process.ts';
import {startHost, startScriptedServer} from '../helpers/query.ts';

const steersTerminal = /[^\P{Cc}\n]|\u202e/u;
const HOSTILE = {
  Name: 'Dock\x1b[2J\x9b1m\u202e',
  MaxPlayers: 8,
  playerList: [{name: 'Åsa\r\nRULE', score: 12, joinedAtMs: Date.now() - 3_660_000}],
  rules: {'motd\x07': 'hi\x1b]0;title'},
  steam: {serverId: 2n ** 63n},
};

test('muster query finds the protocol, and prints info, players and rules harmlessly', async (t) => {
  const {host} = await startHost(t, HOSTILE, {protocols: {dqp: false}});
  const {code, stdout} = await runMuster(t, ['query', `127.0.0.1:${host.port}`]);
  t.is(code, 0);
  for (const line of [
    /^Name +Dock/m,
    /^Protocol +a2s$/m,
    /^Players +1\/8$/m,
    /^Åsa RULE +12 +1:0\d:\d\d$/m,
    /^motd. +hi/m,
  ])
    t.regex(stdout, line);
  t.notRegex(stdout, steersTerminal);
});

test('--json keeps every character, escaped, and 64-bit IDs as text', async (t) => {
  const {host} = await startHost(t, HOSTILE);
  const {stdout} = await runMuster(t, ['query', String(host.port), '--protocol', 'A2S', '--json']);
  t.like(JSON.parse(stdout), {
    protocol: 'a2s',
    info: {Name: HOSTILE.Name},
    a2s: {steamId: '9223372036854775808'},
  });
  t.notRegex(stdout, steersTerminal);
});

test('silence, a wrong secret and a bad address are one line each', async (t) => {
  const [silent, {host}] = await Promise.all([startScriptedServer(t, () => []), startHost(t)]);
  for (const [args, problem] of [
    [[`127.0.0.1:${silent.port}`, '--timeout', '50'], /answered none.*UDP query port/],
    [[`127.0.0.1:${host.port}`, '--secret', 'key'], /did not sign/],
    [['127.0.0.1'], /not a host and a port/],
  ]) {
    const {code, stderr} = await runMuster(t, ['query', ...args]);
    t.deepEqual([code, stderr.trim().split('\n').length], [1, 1]);
    t.regex(stderr, problem);
  }
});

test('columns line up by the cells that text takes, and long text is cut', (t) => {
  const table = formatTable(
    [
      {title: 'NAME', maxWidth: 6},
      {title: 'N', align: 'right'},
    ],
    [['港口', 1], ['e\u0301🎮', 22], ['abcdefgh']],
  );
  t.deepEqual(table.split('\n'), ['NAME     N', '港口     1', 'e\u0301🎮     22', 'abcde…']);
});
