import {execFileSync} from 'node:child_process';
import {join} from 'node:path';
import test from 'ava';
import {mysqlDriver} from '../../../server/database/mysql.ts';
import {Session} from '../../../server/database/session.ts';
import {loadSettings} from '../../../server/settings/load.ts';
import {DATABASE_SERVER, startMariaDB} from '../../helpers/mariadb.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {shared} from '../../helpers/shared.ts';

const home = scratchDirectory();

/** Makes NAME.pem and NAME.key: a CA, or with `altName` a certificate that the CA named "ca" signed. */
function certify(name, altName) {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
  const signed = altName ? ['-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', `subjectAltName=${altName}`] : [];
  const args = ['req', '-x509', ...key, '-subj', `/CN=${name}`, ...signed, '-out', `${name}.pem`];
  execFileSync('openssl', args, {cwd: home, stdio: 'pipe'});
}

certify('ca');
certify('other-ca');
certify('client', 'DNS:client');

function shareServer(name, altName) {
  certify(name, altName);
  const files = {ca: 'ca.pem', cert: `${name}.pem`, key: `${name}.key`};
  const flags = Object.entries(files).map(([flag, file]) => `--ssl-${flag}=${join(home, file)}`);
  return shared(test, (t) => startMariaDB(t, {flags, hasAccounts: name === 'by-address'}));
}

const byAddress = shareServer('by-address', 'IP:127.0.0.1');
const byName = shareServer('by-name', 'DNS:localhost');
const withoutTls = shared(test, (t) =>
  startMariaDB(t, {flags: [DATABASE_SERVER === 'MySQL' ? '--tls-version=' : '--skip-ssl']}),
);

async function isEncrypted(url) {
  const session = new Session(mysqlDriver(new URL(url), home), async () => {});
  try {
    return (await session.query("SHOW STATUS LIKE 'Ssl_cipher'"))[0].Value !== '';
  } finally {
    await session.close();
  }
}

test('each usual spelling encrypts the connection, or does not, as it says', async (t) => {
  const url = await (await byAddress()).newDatabase();
  for (const query of [
    'ssl-mode=REQUIRED',
    'sslmode=require',
    'sslMode=PREFERRED',
    'tls=skip-verify',
    'ssl={"rejectUnauthorized":false}',
    'ssl-ca=ca.pem',
    'ssl=true&ssl-ca=ca.pem',
    'ssl_mode=verify_identity&ssl_ca=ca.pem',
    `sslmode=verify-full&sslrootcert=${join(home, 'ca.pem')}`,
  ]) {
    t.true(await isEncrypted(`${url}?${query}`), query);
  }
  for (const query of ['', 'ssl-mode=DISABLED', 'ssl=false'])
    t.false(await isEncrypted(`${url}?${query}`), query);
});

test('a certificate from another CA is refused wherever one is verified', async (t) => {
  const url = await (await byAddress()).newDatabase();
  for (const query of [
    'ssl=true',
    'sslaccept=strict',
    'ssl-ca=other-ca.pem',
    'ssl-mode=REQUIRED&ssl-ca=other-ca.pem',
  ])
    await t.throwsAsync(isEncrypted(`${url}?${query}`), {code: 'database', message: /certificate/}, query);
  await t.throwsAsync(isEncrypted(`${url}?ssl-ca=missing.pem`), {message: /no such file.*missing\.pem/});
});

test('a certificate for another host is refused, unless only its CA is to be verified', async (t) => {
  const named = await (await byName()).newDatabase();
  const addressed = await (await byAddress()).newDatabase();
  const viaName = (url) => url.replace('127.0.0.1', 'localhost');
  t.true(await isEncrypted(`${viaName(named)}?ssl-ca=ca.pem`));
  for (const url of [named, viaName(addressed)]) {
    await t.throwsAsync(isEncrypted(`${url}?ssl-ca=ca.pem`), {message: /does not match certificate/});
    t.true(await isEncrypted(`${url}?ssl-mode=VERIFY_CA&ssl-ca=ca.pem`));
  }
});

test('only PREFERRED goes on with a server that has no TLS', async (t) => {
  const url = await (await withoutTls()).newDatabase();
  t.false(await isEncrypted(`${url}?ssl-mode=PREFERRED`));
  await t.throwsAsync(isEncrypted(`${url}?ssl-mode=REQUIRED`), {message: /does not support secure/});
});

test("a client's certificate is presented", async (t) => {
  const server = await byAddress();
  const url = new URL(`${await server.newDatabase()}?ssl-ca=ca.pem`);
  url.username = 'certified';
  await server.query(`CREATE USER certified@'127.0.0.1' IDENTIFIED BY 'hunter2' REQUIRE X509;
    GRANT SELECT ON *.* TO certified@'127.0.0.1'`);
  await t.throwsAsync(isEncrypted(url), {message: /Access denied/});
  t.true(await isEncrypted(`${url}&ssl-cert=client.pem&ssl-key=client.key`));
});

test('a parameter that would have no effect is refused with the settings, and no value is shown', (t) => {
  for (const [query, message] of [
    ['connectionLimit=5', /unknown parameter "connectionLimit"/],
    ['password=hunter2', /unknown parameter "password"/],
    ['ssl=hunter2', /unknown value for ssl; use ssl-mode with one of DISABLED/],
    ['ssl=false&ssl-mode=REQUIRED', /both DISABLED and REQUIRED/],
    ['ssl-mode=DISABLED&ssl-ca=ca.pem', /names a certificate/],
    ['ssl-mode=VERIFY_CA', /needs ssl-ca/],
    ['ssl-ca=a&ssl-ca=b', /exactly one path/],
    ['sslcert=ca.pem', /ssl-cert and ssl-key together/],
  ]) {
    const env = {MUSTER_DATABASE_URL: `mysql://u@127.0.0.1/m?${query}`};
    t.notRegex(t.throws(() => loadSettings({env}), {code: 'bad_setting', message}).message, /hunter2/);
  }
});
