// Makes sure that the system programs of one task (test, outside, bench, drill) are there.
import {existsSync} from 'node:fs';
import {APT_INSTALL, asRoot} from './apt.js';
import {findProgram} from './find-program.js';

const test = {
  mariadbd: 'mariadb-server-core',
  my_print_defaults: 'mariadb-client-core',
  nginx: 'nginx',
  caddy: 'caddy',
  openssl: 'openssl',
  chromium: 'chromium',
  curl: 'curl',
  mcs: 'mono-mcs',
};
if (process.platform === 'linux') Object.assign(test, {ip: 'iproute2', nft: 'nftables', strace: 'strace'});
// Debian splits Mono's class library into packages of their own.
if (existsSync('/etc/debian_version')) {
  test['/usr/lib/mono/4.5/System.Net.Http.dll'] = 'libmono-system-net-http4.0-cil';
  test['/usr/lib/mono/4.5/Mono.Posix.dll'] = 'libmono-posix4.0-cil';
}
const drill = {
  nginx: 'nginx',
  wsrep_sst_rsync: 'mariadb-server',
  '/usr/lib/galera/libgalera_smm.so': 'galera-4',
  haproxy: 'haproxy',
  faketime: 'faketime',
  ip: 'iproute2',
  nft: 'nftables',
};
const outside = {...test, 'firefox-esr': 'firefox-esr'};
const debianPackages = {test, outside, bench: {...test, wrk: 'wrk'}, drill}[process.argv[2]];
/** Debian starts these on installation and at every boot. Our tasks run private copies instead. */
const services = {nginx: 'nginx', caddy: 'caddy', haproxy: 'haproxy', 'mariadb-server': 'mariadb'};

const isThere = (name) => (name.startsWith('/') ? existsSync(name) : findProgram(name));
const missing = Object.keys(debianPackages).filter((name) => !isThere(name));
const packages = missing.map((program) => debianPackages[program]);

function install() {
  console.log(`Installing missing system packages with apt: ${packages.join(', ')}`);
  asRoot('apt-get', '-qq', 'update');
  const isInstalled = asRoot(...APT_INSTALL, ...packages);
  for (const service of packages.flatMap((name) => services[name] ?? [])) {
    // Caddy's package has a systemd unit, but no init script.
    if (existsSync('/run/systemd/system')) asRoot('systemctl', 'disable', '--now', service);
    if (!existsSync(`/etc/init.d/${service}`)) continue;
    asRoot('invoke-rc.d', service, 'stop');
    asRoot('update-rc.d', service, 'disable');
  }
  return isInstalled;
}

if (missing.length > 0 && !(process.platform === 'linux' && findProgram('apt-get') && install())) {
  console.error(`Install these programs and put them on PATH: ${missing.join(', ')}.`);
  console.error(`Debian's packages for them are: ${packages.join(' ')}`);
  process.exit(1);
}
