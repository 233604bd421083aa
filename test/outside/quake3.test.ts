import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {outsideCommand} from '../../scripts/outside-programs.js';
import {namespaceProblem, startMachine} from '../helpers/namespaces.ts';
import {musterPath, start} from '../helpers/process.ts';
import {fetchServers, NO_BUDGETS, startPeer, startQuake3Fleet, startQuake3Master} from '../helpers/quake3.ts';
import {scratchDirectory} from '../helpers/scratch.ts';
import {until} from '../helpers/wait.ts';

/** qstat does not stop at the end of a list, but waits for a multiple of this interval. */
const QSTAT = [...outsideCommand('quakestat'), '-mi', '0.5'];

// OpenArena reports to public masters by default, so it runs only where there is nothing but loopback.
const testInNamespace = namespaceProblem() ? test.serial.skip : test.serial;

testInNamespace(
  'OpenArena is listed, is read by qstat, survives a restart, and leaves when killed',
  async (t) => {
    const machine = await startMachine(t);
    const server = {sqpCheckIntervalSeconds: 2, sqpTimeoutMilliseconds: 1000, serverTimeoutSeconds: 5};
    const master = await startQuake3Master(t, {roles: [], server});
    const address = `127.0.0.1:${master.udpPort}`;
    const serve = async () => {
      const program = machine.start(process.execPath, musterPath, 'serve', '--config', master.config);
      await program.printed(/Muster is running/);
      return program;
    };
    const listed = () => JSON.parse(readFileSync(join(master.directory, 'list.json'), 'utf8')).Servers;
    const askQstat = async () =>
      (await machine.start(...QSTAT, '-raw', '|', '-openarenam', address).ended).stdout;
    const first = await serve();

    const settings = {
      fs_homepath: scratchDirectory(),
      dedicated: '2',
      net_port: '27960',
      sv_master1: address,
      sv_master2: '',
      sv_hostname: '^1Dock^7side',
      sv_maxclients: '6',
    };
    const game = machine.start(
      ...outsideCommand('openarena-server'),
      ...Object.entries(settings).flatMap((setting) => ['+set', ...setting]),
      ...['+map', 'oa_dm1'],
    );
    await until(() => listed()[0].SQPStatus === 'online', 'OpenArena to be listed', 60_000);
    t.like(listed(), [{Name: 'Dockside', Game: 'OpenArena', Map: 'oa_dm1', Port: 27_960, MaxPlayers: 6}]);
    game.child.stdin.write('addbot sarge 1\naddbot grism 1\n');
    await until(() => listed()[0].Bots === 2);
    t.is(listed()[0].Players, 0);
    const readBack = /^OPENARENAS\|127\.0\.0\.1:27960\|[^|]*side\|oa_dm1\|6\|2\|/m;
    t.regex(await askQstat(), readBack);

    await first.stop();
    await serve();
    t.regex(await askQstat(), readBack);

    await game.stop('SIGKILL');
    await until(() => listed().length === 0);
    t.notRegex(await askQstat(), /27960/);
  },
);

test.serial('qstat gets every one of 196, 200 and 1,000 servers, with the default budgets', async (t) => {
  const loading = await startQuake3Master(t, {roles: ['api'], quake3: NO_BUDGETS});
  const reading = await startQuake3Master(t, {roles: [], home: loading.home});
  await reading.start('api');
  const client = await startPeer(t, loading);
  let started = 0;
  for (const count of [196, 200, 1000]) {
    await startQuake3Fleet(t, loading, count - started, started);
    started = count;
    await until(async () => (await fetchServers(client)).length === count);
    const [program, ...args] = [...QSTAT, '-openarenam,outfile', `127.0.0.1:${reading.udpPort},-`];
    const countRead = async () =>
      new Set((await start(t, program, args).ended).stdout.match(/127\.1\.\S+/g)).size;
    t.true(await until(async () => (await countRead()) === count, `qstat to read ${count} servers`));
  }
});
