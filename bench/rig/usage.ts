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
