import {readFileSync} from 'node:fs';
import test from 'ava';
import {examine} from '../../cli/operator/doctor/examine.ts';
import {runCaddy} from '../helpers/caddy.ts';
import {startMaster} from '../helpers/master.ts';
import {freePort} from '../helpers/scratch.ts';
import {shared} from '../helpers/shared.ts';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const [, caddyfile] = /```caddyfile\n([^`]*)/.exec(read('docs/deployment.md'));
const body = {Port: 7777, Name: 'Dockside'};

const behindCaddy = shared(test, async (t) => {
  const url = `http://127.0.0.1:${await freePort()}`;
  const master = await startMaster(t, {server: {publicUrl: url}});
  const api = new URL(master.apiUrl).host;
  await runCaddy(t, caddyfile.replace('127.0.0.1:5001', api).replace('master.example.com', url));
  return Object.assign(master, {url});
});

test('behind Caddy, a server is listed at its own address, and no forged header can delist it', async (t) => {
  const master = await behindCaddy();
  t.is((await master.post(body, {from: '127.8.0.1'})).status, 200);
  const shutdown = (headers) => master.post({Port: 7777, Event: 'shutdown'}, {from: '127.8.0.2', headers});
  t.regex((await shutdown({'X-Real-IP': '127.8.0.1'})).json.message, /\[SERVER\] proxyHeader/);
  await shutdown({'X-Forwarded-For': '127.8.0.1'});
  await shutdown({'X-Forwarded-For': '127.8.0.1', 'X-Real-IP': '127.8.0.1'});
  await master.post(body, {from: '127.8.0.3'});
  const servers = await master.listed((servers) => servers.some(({IP}) => IP === '127.8.0.3') && servers);
  t.deepEqual(servers.map(({IP}) => IP).sort(), ['127.8.0.1', '127.8.0.3']);
});

test('doctor finds no fault behind Caddy', async (t) => {
  const {config} = await behindCaddy();
  const findings = await examine({config, env: {}});
  const notOk = findings.filter(({status}) => status !== 'ok').map(({check}) => check);
  t.deepEqual(
    notOk.filter((check) => !['settings', 'list folder'].includes(check)),
    [],
  );
});

test('compose.yaml gives Caddy the same site as the page does', (t) => {
  const compose = read('compose.yaml').replace(/^ {6}/gm, '');
  t.true(compose.includes(caddyfile.replace('master.example.com', '${DOMAIN}')));
});
