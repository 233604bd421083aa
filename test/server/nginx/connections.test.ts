import test from 'ava';
import {request} from '../../helpers/http.ts';
import {startMaster} from '../../helpers/master.ts';
import {runNginx} from '../../helpers/nginx.ts';
import {runMuster} from '../../helpers/process.ts';
import {freePort, scratchDirectory} from '../../helpers/scratch.ts';
import {until} from '../../helpers/wait.ts';

const DEBIAN_CONNECTIONS = 768;
const POSTS = 800;

test('posts that wait for a frozen API leave connections for readers', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  const port = await freePort();
  const site = await runMuster(t, ['nginx', '--config', master.config, '--listen', `127.0.0.1:${port}`]);
  const nginx = await runNginx(t, site.stdout, port, {connections: DEBIAN_CONNECTIONS});
  const url = `http://127.0.0.1:${port}`;
  master.programs.api.child.kill('SIGSTOP');

  const body = JSON.stringify({Port: 7777, Name: 'Dockside'});
  const outcomes = [];
  const reads = [];
  for (let index = 0; index < POSTS; index++) {
    void request(`${url}/heartbeat`, {body, from: `127.9.${index >> 7}.${1 + (index % 128)}`}).then(
      ({status, headers}) =>
        outcomes.push(status === 503 ? `503, retry in ${headers['retry-after']}` : status),
      (error) => outcomes.push(error.code),
    );
    if (index % 40 === 39)
      reads.push(await request(`${url}/list.json`).catch((error) => ({status: error.code})));
  }
  t.deepEqual(new Set(reads.map(({status}) => status)), new Set([200]));

  master.programs.api.child.kill('SIGCONT');
  await until(() => outcomes.length === POSTS);
  t.deepEqual([...new Set(outcomes)].sort(), [200, '503, retry in 5']);
  t.notRegex(nginx.stderr, /worker_connections are not enough/);
});

test('every location that passes requests to the API counts them against that share', async (t) => {
  const {stdout} = await runMuster(t, ['nginx'], {cwd: scratchDirectory()});
  const proxying = stdout
    .match(/^ {4}location [^]*?^ {4}\}/gm)
    .filter((block) => block.includes('proxy_pass'));
  t.true(proxying.length > 0);
  for (const block of proxying) t.regex(block, /limit_conn \w+_all_requests 256;/);
});
