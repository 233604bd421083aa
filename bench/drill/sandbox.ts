import {execFileSync, spawnSync} from 'node:child_process';
import {findProgram} from '../../scripts/find-program.js';

const SANDBOX_VARIABLE = 'MUSTER_DRILL_SANDBOX';

/** Runs a system program to its end, and returns what it printed. */
export function run(program, ...args) {
  return execFileSync(findProgram(program), args, {encoding: 'utf8', stdio: 'pipe'});
}

/**
 * Runs this script again with a network, mounts and processes of its own, and returns only there. No packet
 * can leave them, the host's firewall is out of reach, and all that was started ends with the script.
 */
export function enterSandbox() {
  if (process.env[SANDBOX_VARIABLE] === undefined) {
    const unshare = ['unshare', '--net', '--mount', '--pid', '--mount-proc', '--kill-child'];
    // The first process has to reap orphans, which a shell does and Node.js does not.
    const init = ['env', `${SANDBOX_VARIABLE}=1`, 'bash', '-c', '"$@"; exit', 'init'];
    const command = [...unshare, ...init, process.execPath, ...process.execArgv, ...process.argv.slice(1)];
    if (process.getuid() !== 0) command.unshift('sudo');
    process.on('SIGINT', () => {});
    process.exit(spawnSync(command[0], command.slice(1), {stdio: 'inherit'}).status ?? 1);
  }
  if (process.ppid !== 1) throw new Error(`${SANDBOX_VARIABLE} is set outside the drill's own namespaces.`);
  // `ip netns` and faketime leave files in these directories, so the sandbox gets its own.
  for (const path of ['/run', '/dev/shm']) run('mount', '-t', 'tmpfs', 'drill', path);
  run('ip', 'link', 'set', 'lo', 'up');
  run('ip', 'link', 'add', 'name', 'switch', 'up', 'type', 'bridge');
  run('ip', 'address', 'add', '10.77.0.1/24', 'dev', 'switch');
}

/** A network namespace on the sandbox's switch. */
export function addHost(name, address) {
  run('ip', 'netns', 'add', name);
  run(
    'ip',
    'link',
    'add',
    'name',
    name,
    'up',
    'master',
    'switch',
    'type',
    'veth',
    'peer',
    'eth0',
    'netns',
    name,
  );
  run('ip', '-n', name, 'address', 'add', `${address}/24`, 'dev', 'eth0');
  for (const link of ['lo', 'eth0']) run('ip', '-n', name, 'link', 'set', link, 'up');
}

/** Drops all packets between a host and the addresses in `range`. Returns the function that ends that. */
export function cutOff(name, range) {
  const nft = (script) => run('ip', 'netns', 'exec', name, findProgram('nft'), script);
  nft(`table ip cut {
    chain in { type filter hook input priority 0; ip saddr ${range} drop; }
    chain out { type filter hook postrouting priority 0; ip daddr ${range} drop; }
  }`);
  return () => nft('delete table ip cut');
}

/** Loses the UDP packets of the sandbox's processes in these groups. Returns the function that ends that. */
export function loseUdpOf(groups) {
  // They are dropped on arrival, since a drop on the way out would be reported to the sender.
  run(
    'nft',
    `table ip lose {
      chain out { type filter hook output priority 0; meta l4proto udp meta skgid {${groups.join()}} meta mark set 1; }
      chain in { type filter hook input priority 0; meta mark 1 drop; }
    }`,
  );
  return () => run('nft', 'delete table ip lose');
}

/** The environment of a machine in time zone `zone`, whose clock is `minutes` ahead. */
export function clockOf(zone, minutes) {
  return {
    TZ: zone,
    LD_PRELOAD: run('faketime', '-m', '-f', '+0', 'printenv', 'LD_PRELOAD').trim(),
    FAKETIME: `${minutes < 0 ? '' : '+'}${minutes}m`,
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
    // nginx must see the exact modification times that the publisher sets, so file times are not faked.
    NO_FAKE_STAT: '1',
    FAKE_UTIME: '0',
  };
}
