// Installs the programs of outside-programs.js that are missing: all of them, or those named as arguments.
import {execFileSync} from 'node:child_process';
import {existsSync} from 'node:fs';
import {APT_INSTALL, asRoot} from './apt.js';
import {findProgram} from './find-program.js';
import {findOutsideProgram, OUTSIDE_PROGRAMS, SID} from './outside-programs.js';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(OUTSIDE_PROGRAMS);
const missing = names.filter((name) => !findOutsideProgram(name));
const packages = missing.map((name) => OUTSIDE_PROGRAMS[name].debianPackage);

/** The Debian mirror that this machine's apt uses. */
function findMirror() {
  const query = ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'];
  return execFileSync('apt-get', query, {encoding: 'utf8'}).split('\n')[0];
}

/** The folder gets its name only when it is complete, so an interrupted run is never taken for a finished one. */
function bootstrap() {
  const partial = `${SID}.partial`;
  asRoot('apt-get', '-qq', 'update');
  const mirror = findMirror();
  return (
    mirror !== '' &&
    asRoot(...APT_INSTALL, 'debootstrap') &&
    asRoot('rm', '-rf', '--one-file-system', partial) &&
    asRoot('mkdir', '-p', partial) &&
    asRoot(
      'unshare',
      '--mount',
      'debootstrap',
      '--variant=minbase',
      '--include=ca-certificates',
      'sid',
      partial,
      mirror,
    ) &&
    asRoot('mv', partial, SID)
  );
}

/** The mounts are in a namespace of their own, and end with the command. */
function inSid(...command) {
  const script = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"';
  return asRoot('unshare', '--mount', 'sh', '-c', script, SID, ...command);
}

function install() {
  console.log(`Installing from Debian sid, into ${SID}: ${packages.join(', ')}`);
  if (!existsSync(SID) && !bootstrap()) return false;
  // The package lists come with the bootstrap, and are fetched again only once sid has moved on from them.
  const installPackages = () => inSid(...APT_INSTALL, ...packages);
  return installPackages() || (inSid('apt-get', '-qq', 'update') && installPackages());
}

if (missing.length > 0 && !(findProgram('apt-get') && install())) {
  console.error(`Install these programs and put them on PATH: ${missing.join(', ')}.`);
  console.error('Only on Debian are they installed for you.');
  process.exit(1);
}
