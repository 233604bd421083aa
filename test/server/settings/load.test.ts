import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {KNOWN} from '../../../server/settings/known.ts';
import {loadSettings} from '../../../server/settings/load.ts';
import {renderSettings} from '../../../server/settings/template.ts';
import {runMuster} from '../../helpers/process.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';

const home = scratchDirectory();

function load(text, env = {}, options = {}) {
  writeFileSync(join(home, 'config.ini'), text);
  return loadSettings({config: join(home, 'config.ini'), env, ...options});
}

const THIRTEEN = {
  port: ':6001',
  serverTimeoutSeconds: 61,
  whitelistReloadMinutes: 6,
  allowPrivateIPs: true,
  heartbeatRatePerSecond: 2.5,
  heartbeatBurst: 21,
  sqpCheckIntervalSeconds: 22,
  sqpTimeoutMilliseconds: 3001,
  sqpFailureThreshold: 4,
  httpReadHeaderTimeoutSeconds: 7,
  httpReadTimeoutSeconds: 11,
  httpWriteTimeoutSeconds: 16,
  httpIdleTimeoutSeconds: 62,
};
const clean = ['[SERVER]', ...Object.entries(THIRTEEN).map(([key, value]) => `${key}=${value}`), ''].join(
  '\n',
);

test("the AUC Masterserver's file of thirteen keys loads", (t) => {
  t.like(load(clean).server, {...THIRTEEN, port: {host: '127.0.0.1', port: 6001}, maxServers: 10_000});
});

for (const [form, text] of Object.entries({
  'a BOM and CRLF': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
  'stray spaces and blank lines': clean
    .replace('[SERVER]', ' [ SERVER ] ')
    .replace(/(.*)=(.*)/g, '\t$1 = $2 \n'),
  'upper case': clean.toUpperCase(),
  'lower case': clean.toLowerCase(),
  'comments and quotes': `; a\n# b\n${clean.replace(/=(.*)/g, '="$1" ; why').trim()}`,
})) {
  test(`a file with ${form} reads as the clean one does`, (t) => {
    t.deepEqual(load(text), load(clean));
  });
}

test('a file in UTF-16 is refused, with the cure', (t) => {
  t.throws(() => load(Buffer.from(`\uFEFF${clean}`, 'utf16le')), {message: /not UTF-8; save it/});
});

test('a secret keeps its # and ;', (t) => {
  t.is(load('[MASTERS]\nkey=a#b;c ; shared').masters.key, 'a#b;c');
  t.is(load('[MASTERS]\nkey="a # b ; c"').masters.key, 'a # b ; c');
});

test('the environment wins over the file, and the file over --local', (t) => {
  const {server, database} = load(clean, {
    MUSTER_SERVER_ALLOW_PRIVATE_IPS: 'false',
    MUSTER_SERVER_MAX_SERVERS_PER_IP: ' 3 ',
    MUSTER_DATABASE_URL: 'mysql://u:p@db/muster',
    MUSTER_SERVICE_HOST: 'set by Kubernetes',
  });
  t.like(server, {allowPrivateIPs: false, maxServersPerIP: 3, heartbeatBurst: 21});
  t.is(database.url.hostname, 'db');
  t.is(load('[DATABASE]\nurl=mysql://u@db/m', {MUSTER_DATABASE_URL: ''}).database.url, null);
  t.true(load('', {}, {local: true}).server.allowPrivateIPs);
  t.false(load('[SERVER]\nallowPrivateIPs=no', {}, {local: true}).server.allowPrivateIPs);
});

test('paths start at the folder of the file', (t) => {
  t.like(load('[SERVER]\ngeoipFile=geo.mmdb'), {
    home,
    server: {geoipFile: join(home, 'geo.mmdb')},
    publisher: {directory: join(home, 'data/www')},
  });
});

for (const [text, message, env] of [
  ['[SERVER]\n\nmaxServer=5', /line 3: unknown key maxServer .*nearest valid one is \[SERVER\] maxServers$/],
  ['\n[SERVR]\nport=1', /line 2: unknown section "SERVR"; the nearest valid one is \[SERVER\]$/],
  ['[WEB]\nport=1', /unknown key port in section "WEB".*\[SERVER\] port$/],
  ['[NGINX]\ncdnRanges=127.0.0.2, 0.0.0.0/0', /cdnRanges must be .*never \/0/],
  ['[NGINX]\ncdnRanges=::/0', /cdnRanges must be .*never \/0/],
  ['[PUBLISHER]\ndirectory=~/www', /directory must be .*no ~ at its start/],
  ['[SERVER]\ngeoipFile=~/geo.mmdb', /geoipFile must be .*no ~ at its start/],
  ['[NGINX]\ncertificate=~me/cert.pem', /certificate must be .*no ~ at its start/],
  ['[NGINX]\ncertificateKey=~/key.pem', /certificateKey must be .*no ~ at its start/],
  ['port=1', /before any \[SECTION\].*\[SERVER\] port$/],
  ['[SERVER]\nmaxServers=10,000', /maxServers must be a whole number from 1 .*not "10,000"/],
  ['[SERVER]\nallowPrivateIPs=flase', /allowPrivateIPs must be true or false/],
  ['[WEB]\ntitle=', /title is empty; remove it for the default, Server browser/],
  ['[WEB]\njoinUrl=game://{adress}', /joinUrl must be .*no placeholder but \{address}/],
  ['[WEB]\njoinSchemes=steam,JavaScript', /joinSchemes must be .*not one that runs in the page/],
  ['[SERVER]\nport=70000', /port must be a port/],
  ['[SERVER]\ntrustedProxies=10.0.0.0/33', /trustedProxies must be .*CIDR/],
  ['[SERVER]\nport=1\nPORT=2', /line 3: \[SERVER\] port is set twice/],
  ['[MASTERS]\nprimary=https://a.example', /also needs \[MASTERS\] key/],
  ['[DATABASE]\nuri=mysql://u:hunter2@db/m', /unknown key uri.*\[DATABASE\] url$/],
  ['[DATABASE]\nurl=postgres://u:hunter2@db/m', /\[DATABASE\] url must be mysql:/],
  ['[DATABASE]\nurl=mysql://u:hunter2#1@db/m', /percent-encoded/],
  ['[DATABASE]\nurl=mysql://u:hunter2%ff@db/m', /percent-encoded/],
  ['[DATABASE]\nmysql://u:hunter2@db/m', /line 2: expected \[SECTION\] or key=value/],
  ['[SERVER]\nport=mysql://u:hunter2@db/m', /port must be a port/],
  ['[SERVER]\npublicUrl=https://u:hunter2@a.example', /publicUrl must be a URL/],
  ['', /"MUSTER_DATABASE_URI".*MUSTER_DATABASE_URL$/, {MUSTER_DATABASE_URI: 'mysql://u:hunter2@db/m'}],
  ['', /^MUSTER_SERVER_PORT: \[SERVER\] port must be/, {MUSTER_SERVER_PORT: 'http'}],
]) {
  test(`${JSON.stringify(env ?? text)} is refused by name, with no password`, (t) => {
    t.notRegex(t.throws(() => load(text, env), {code: 'bad_setting', message}).message, /hunter2/);
  });
}

test('a mistake stops the start with one line', async (t) => {
  const cwd = scratchDirectory();
  writeFileSync(join(cwd, 'config.ini'), '[DATABASE]\nuri=mysql://u:hunter2@db/m');
  const {code, stdout, stderr} = await runMuster(t, ['serve'], {cwd});
  t.deepEqual([code, stdout], [1, '']);
  t.regex(stderr, /^muster: .*unknown key uri.*\[DATABASE\] url\n$/);
});

test('a file that is named must exist', (t) => {
  t.throws(() => loadSettings({config: join(home, 'other.ini')}), {message: /no such file/});
});

test('the commented file holds every key, at its default', (t) => {
  const text = renderSettings({});
  for (const {help, key} of KNOWN) t.true(text.includes(`; ${help}\n${key}=`), key);
  t.deepEqual(load(text), load(''));
});

test('the variables that Kubernetes sets for a Service are no settings', (t) => {
  const env = {MUSTER_PUBLISHER_DIRECTORY: '/run/list'};
  for (const service of ['MUSTER_PUBLISHER', 'MUSTER_SERVER', 'MUSTER_WEB_INTERNAL', 'MUSTER_METRICS_API']) {
    Object.assign(env, {
      [`${service}_SERVICE_HOST`]: '10.0.0.11',
      [`${service}_SERVICE_PORT`]: '80',
      [`${service}_SERVICE_PORT_HTTP`]: '80',
      [`${service}_PORT`]: 'tcp://10.0.0.11:80',
      [`${service}_PORT_80_TCP`]: 'tcp://10.0.0.11:80',
      [`${service}_PORT_80_TCP_PORT`]: '80',
      [`${service}_PORT_53_UDP_ADDR`]: '10.0.0.11',
    });
  }
  t.like(load('[SERVER]\nport=6000', env), {
    server: {port: {port: 6000}},
    publisher: {directory: '/run/list'},
  });
});
