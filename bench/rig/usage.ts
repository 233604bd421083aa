import {execFileSync} from 'node:child_process';
import {readdirSync, readFileSync} from 'node:fs';

/** A process's resident memory: `VmRSS` now, or `VmHWM` at its peak. */
export function megabytesOf(pid, measure = 'VmRSS') {
  return (
    Number(new RegExp(`${measure}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
  );
}

/** The processor time that all of a process's threads have used. */
export function cpuMsOf(pid) {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (sum, id) => sum + parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`)) / 1e6,
    0,
  );
}

/** A process's memory, with the pages that it shares divided among the processes that share them. */
export function proportionalMegabytesOf(pid) {
  return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
}

/** The bytes that a process has written, less those of files that it deleted before they reached the disk. */
export function diskBytesOf(pid) {
  const counts = readFileSync(`/proc/${pid}/io`, 'utf8');
  const count = (name) => Number(new RegExp(`^${name}: (\\d+)`, 'm').exec(counts)[1]);
  return count('write_bytes') - count('cancelled_write_bytes');
}

/** The process IDs of the roles under `muster serve`, by name. */
export function childrenOf(pid) {
  const pids = execFileSync('pgrep', ['-P', String(pid)], {encoding: 'utf8'})
    .trim()
    .split('\n');
  const roleOf = (child) =>
    /\0(api|publisher|checker)\0/.exec(readFileSync(`/proc/${child}/cmdline`, 'utf8'))[1];
  return Object.fromEntries(pids.map((child) => [roleOf(child), Number(child)]));
}
