import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import {mkdirSync, readFileSync} from 'node:fs';
import {get} from 'node:https';
import {join} from 'node:path';
import test from 'ava';
import {prepareMaster, startMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';

const body = {Port: 7777, Name: 'Dockside'};

test('with no API, a post gets 503 in JSON with Retry-After', async (t) => {
  const master = await startMaster(t, {roles: [], nginx: true});
  const {status, headers, json} = await master.post(body);
  t.deepEqual([status, headers['retry-after'], json.code], [503, '5', 'unavailable']);
});

test('nginx’s rate limit is looser than the API’s, and refuses in JSON too', async (t) => {
  const server = {heartbeatRatePerSecond: 0.01, heartbeatBurst: 4, maxServersPerIP: 1};
  const master = await startMaster(t, {roles: ['api'], nginx: true, server});
  const replies = [];
  for (let count = 0; count < 10; count++) replies.push(await master.post(body));
  t.deepEqual(
    replies.map(({status}) => status),
    [200, 200, 200, 200, 429, 429, 429, 429, 429, 429],
  );
  t.regex(replies[4].json.message, /^127.0.0.1 posts too often/);
  const flood = await Promise.all(Array.from({length: 30}, () => master.post(body)));
  const fromNginx = flood.find(({json}) => json.message === 'This address sends requests too often.');
  t.like(fromNginx, {status: 429, headers: {'retry-after': '1'}});
});

test('behind a CDN, the client’s address is taken from the CDN alone', async (t) => {
  const master = await prepareMaster(t, {nginx: {cdnRanges: '127.0.0.2'}});
  await Promise.all([master.start('api'), master.startNginx()]);
  const seenFrom = async (from) =>
    (await master.get('/health', {from, headers: {'X-Forwarded-For': '127.6.6.6, 127.7.7.7'}})).json
      .clientAddress;
  t.is(await seenFrom('127.0.0.2'), '127.7.7.7');
  t.is(await seenFrom('127.0.0.3'), '127.0.0.3');
});

test('a certificate turns TLS on, and odd paths stay paths', async (t) => {
  const home = join(scratchDirectory(), 'a "b"; {c} #d');
  mkdirSync(home, {mode: 0o755});
  const subject = ['-subj', '/CN=muster', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key.pem'];
  execFileSync('openssl', ['req', '-x509', ...key, ...subject, '-out', 'cert.pem'], {
    cwd: home,
    stdio: 'pipe',
  });
  const master = await prepareMaster(t, {home, nginx: {certificate: 'cert.pem', certificateKey: 'key.pem'}});
  await Promise.all([master.start('publisher'), master.startNginx()]);

  const options = {ca: readFileSync(join(home, 'cert.pem')), agent: false};
  const [response] = await once(get(`${master.url.replace('http', 'https')}/list.json`, options), 'response');
  t.is(response.resume().statusCode, 200);
  t.is((await master.get('/list.json')).json.code, 'invalid_request');
});

test('a bad --listen is named', async (t) => {
  const {code, stderr} = await runMuster(t, ['nginx', '--listen', '80; root /'], {cwd: scratchDirectory()});
  t.is(code, 1);
  t.regex(stderr, /^muster: .*listen.* must be .*\n$/);
});

test('a publicUrl with a path gets a warning beside the site', async (t) => {
  const cwd = scratchDirectory();
  const print = (url) => runMuster(t, ['nginx'], {cwd, env: {MUSTER_SERVER_PUBLIC_URL: url}});
  const {code, stdout, stderr} = await print('https://example.com/muster/');
  t.is(code, 0);
  t.regex(stderr, /has the path \/muster, but the nginx site serves only at \//);
  t.like(await print('https://example.com/'), {stdout, stderr: ''});
});

for (const proxyHeader of ['', 'X-Forwarded-For']) {
  test(`with proxyHeader=${proxyHeader}, nginx passes on no address that the client claims`, async (t) => {
    const master = await startMaster(t, {roles: ['api'], nginx: true, server: {proxyHeader}});
    const headers = {'X-Forwarded-For': '127.6.6.6', 'X-Real-IP': '127.7.7.7'};
    t.is((await master.get('/health', {from: '127.0.0.3', headers})).json.clientAddress, '127.0.0.3');
  });
}
