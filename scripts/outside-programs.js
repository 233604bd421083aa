// The programs that are too heavy for `npm test`, or that Debian's stable release lacks.
import {spawnSync} from 'node:child_process';
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {findProgram} from './find-program.js';

/** A small installation of Debian sid, which holds the programs that are not on PATH. */
export const SID = '/var/cache/muster/sid';

/**
 * `version`, if given, must match what `--version` prints, for a program on PATH to count. `path` is where `debianPackage` puts
 * the program, and `args` tell it that its other files are below SID too.
 */
export const OUTSIDE_PROGRAMS = {
  mysqld: {
    version: /Ver (8|9|\d\d)\.(?!.*MariaDB)/,
    debianPackage: 'mysql-server-core',
    path: 'usr/sbin/mysqld',
  },
  godot: {version: /^4\./m, debianPackage: 'godot', path: 'usr/bin/godot'},
  quakestat: {debianPackage: 'qstat', path: 'usr/bin/quakestat', args: ['-cfg', join(SID, 'etc/qstat.cfg')]},
  // This has no `version`, since it starts a game server whatever its arguments are.
  'openarena-server': {
    debianPackage: 'openarena-server',
    path: 'usr/lib/ioquake3/ioq3ded',
    args: Object.entries({
      fs_basepath: join(SID, 'usr/lib/openarena-server'),
      com_basegame: 'baseoa',
      com_protocol: '71',
      com_legacyprotocol: '71',
    }).flatMap((setting) => ['+set', ...setting]),
  },
};

/** The command line that starts a program, to which its own arguments can be added. Nothing if it is missing. */
export function findOutsideProgram(name) {
  const {version, path, args = []} = OUTSIDE_PROGRAMS[name];
  const onPath = findProgram(name);
  if (onPath && (!version || version.test(spawnSync(onPath, ['--version'], {encoding: 'utf8'}).stdout)))
    return [onPath];
  if (!existsSync(join(SID, path))) return undefined;
  // Started by sid's own loader, a program needs no root and no chroot, and sees this machine's files.
  const [triplet, loader] =
    process.arch === 'arm64' ? ['aarch64', 'aarch64.so.1'] : ['x86_64', 'x86-64.so.2'];
  const libraries = join(SID, `usr/lib/${triplet}-linux-gnu`);
  const libraryPath = `${libraries}:${libraries}/pulseaudio`;
  return [join(libraries, `ld-linux-${loader}`), '--library-path', libraryPath, join(SID, path), ...args];
}

export function outsideCommand(name) {
  const command = findOutsideProgram(name);
  if (!command) throw new Error(`${name} is missing. Run: node scripts/install-outside.js ${name}`);
  return command;
}
