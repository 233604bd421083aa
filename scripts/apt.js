import {spawnSync} from 'node:child_process';

export const APT_INSTALL = ['apt-get', '-qq', 'install', '-y', '--no-remove', '--no-install-recommends'];

/** Runs a command as root, through sudo if need be, and returns whether it succeeded. */
export function asRoot(...args) {
  const command = ['env', 'DEBIAN_FRONTEND=noninteractive', ...args];
  if (process.getuid() !== 0) command.unshift('sudo');
  return spawnSync(command[0], command.slice(1), {stdio: 'inherit'}).status === 0;
}
