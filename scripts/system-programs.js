// Makes sure that the system programs of one task (test, bench) are there.
import {spawnSync} from 'node:child_process';
import {findProgram} from './find-program.js';

const test = {mariadbd: 'mariadb-server-core', nginx: 'nginx', openssl: 'openssl', chromium: 'chromium'};
const debianPackages = {test, bench: {...test, wrk: 'wrk'}}[process.argv[2]];

const missing = Object.keys(debianPackages).filter((program) => !findProgram(program));
const packages = missing.map((program) => debianPackages[program]);

function aptGet(...args) {
  const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
  if (process.getuid() !== 0) command.unshift('sudo');
  return spawnSync(command[0], command.slice(1), {stdio: 'inherit'}).status === 0;
}

function install() {
  console.log(`Installing missing system packages with apt: ${packages.join(', ')}`);
  aptGet('update');
  return aptGet('install', '-y', '--no-install-recommends', ...packages);
}

if (missing.length > 0 && !(process.platform === 'linux' && findProgram('apt-get') && install())) {
  console.error(`Install these programs and put them on PATH: ${missing.join(', ')}.`);
  console.error(`Debian's packages for them are: ${packages.join(' ')}`);
  process.exit(1);
}
