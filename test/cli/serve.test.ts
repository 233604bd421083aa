import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import {writeFileSync} from 'node:fs';
import {createServer} from 'node:net';
import {join} from 'node:path';
import test from 'ava';
import {prepareMaster, startMaster} from '../helpers/master.ts';
import {runMuster, startMuster} from '../helpers/process.ts';
import {freePort, scratchDirectory} from '../helpers/scratch.ts';
import {until} from '../helpers/wait.ts';

/** The process ids of the roles that run with a master's settings. */
function rolesOf(master) {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], {encoding: 'utf8'}).split('\n');
  const own = lines.filter((line) => line.endsWith(`--supervised --config ${master.config}`));
  return Object.fromEntries(own.map((line) => [/ (\w+) --supervised/.exec(line)[1], parseInt(line)]));
}

async function failureOf(t, sections) {
  const {config} = await prepareMaster(t, sections);
  const {code, stdout, stderr} = await runMuster(t, ['serve', '--config', config]);
  t.deepEqual([code, stdout], [1, '']);
  t.regex(stderr, /^muster: [^\n]+\n$/);
  return stderr;
}

test('with no settings file, the curl line that it prints lists a server', async (t) => {
  const env = {MUSTER_SERVER_PORT: String(await freePort())};
  const serve = startMuster(t, ['serve', '--local'], {cwd: scratchDirectory(), env});
  const [, body, url] = await serve.printed(/curl -d '(.+)' "(\S+)"/);
  const [, listUrl] = await serve.printed(/List +(http\S+)/);
  t.is((await fetch(url, {method: 'POST', body})).status, 200);
  await until(async () => (await (await fetch(listUrl)).json()).Servers.length === 1);
  t.is(serve.stderr, '');
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  test(`${signal} ends it with all its roles`, async (t) => {
    const master = await startMaster(t);
    t.deepEqual(Object.keys(rolesOf(master)).sort(), ['api', 'checker', 'publisher']);
    const {code, stderr} = await master.programs.serve.stop(signal);
    t.deepEqual([code, stderr], [signal === 'SIGKILL' ? null : 0, '']);
    await until(() => Object.keys(rolesOf(master)).length === 0);
  });
}

test('it restarts each role that is killed, and the embedded store keeps its servers', async (t) => {
  const master = await startMaster(t);
  await master.post({Port: 1, Name: 'before'});
  const killed = rolesOf(master);
  for (const pid of Object.values(killed)) process.kill(pid, 'SIGKILL');
  await until(async () => (await master.post({Port: 2, Name: 'after'})).status === 200);
  await master.listed((servers) => servers.length === 2);
  const restarted = await until(() => Object.keys(rolesOf(master)).length === 3 && rolesOf(master));
  for (const role in killed) t.not(restarted[role], killed[role]);
});

test('a taken port is one line', async (t) => {
  const taken = createServer().listen(0, '127.0.0.1');
  t.teardown(() => taken.close());
  await once(taken, 'listening');
  t.regex(await failureOf(t, {server: {port: taken.address().port}}), /already in use; see \[SERVER\] port/);
});

test('an unreachable database is one line, without the password', async (t) => {
  const line = await failureOf(t, {
    database: {url: `mysql://me:hunter2@127.0.0.1:${await freePort()}/games`},
  });
  t.regex(line, /cannot use the database games at 127.0.0.1:\d+: .*ECONNREFUSED/);
  t.notRegex(line, /hunter2/);
});

test('a bad setting is one line', async (t) => {
  t.regex(
    await failureOf(t, {server: {maxServer: 5}}),
    /maxServer .*nearest valid one is \[SERVER\] maxServers/,
  );
});

test('a directory that cannot be written is one line', async (t) => {
  const file = join(scratchDirectory(), 'file');
  writeFileSync(file, '');
  t.regex(await failureOf(t, {publisher: {directory: file}}), /cannot write to .*file/);
});
