import {execFileSync, spawnSync} from 'node:child_process';
import {start} from './process.ts';

const UNSHARE = ['--user', '--map-root-user', '--net'];

/** Returns why this user cannot build a network of namespaces, or undefined if they can. */
export function namespaceProblem() {
  const trial = 'ip link add name one type veth peer name two && nft add table ip trial';
  const {status, error, stderr} = spawnSync('unshare', [...UNSHARE, 'sh', '-c', trial], {
    encoding: 'utf8',
    env: environment(),
  });
  return status === 0 ? undefined : (error?.message ?? stderr.trim());
}

/** A network namespace that ends with the test. Those made from one `parent` can be linked to it. */
export async function startMachine(t, parent) {
  const holder = ['sh', '-c', 'ip link set lo up && echo ready && exec cat'];
  const program = parent
    ? parent.start('unshare', '--net', ...holder)
    : start(t, 'unshare', [...UNSHARE, ...holder], {env: environment()});
  await program.printed(/ready/);
  const {pid} = program.child;
  const enter = ['--target', String(pid), '--user', '--net', '--preserve-credentials'];
  const machine = {
    pid,
    start: (...command) => start(t, 'nsenter', [...enter, ...command], {env: environment()}),
    run: (script) =>
      execFileSync('nsenter', [...enter, 'sh', '-ec', script], {encoding: 'utf8', env: environment()}),
    /** Connects this machine to another with a veth pair, which has the same interface name at both ends. */
    link(name, ownAddress, other, otherAddress) {
      machine.run(`ip link add name ${name} type veth peer name ${name} netns ${other.pid}`);
      machine.run(`ip address add ${ownAddress} dev ${name}; ip link set ${name} up`);
      other.run(`ip address add ${otherAddress} dev ${name}; ip link set ${name} up`);
    },
  };
  return machine;
}

/** Puts the system's folders first, because npm adds an unrelated program called `nft` to the path. */
function environment() {
  return {...process.env, PATH: `/usr/sbin:/sbin:/usr/bin:${process.env.PATH}`};
}
