import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {atRate} from '../../../bench/rig/posting.ts';
import {findProgram} from '../../../scripts/find-program.js';
import {startMaster} from '../../helpers/master.ts';
import {musterPath, start} from '../../helpers/process.ts';

const SLOW_FLUSHES = ['-e', 'trace=fsync,fdatasync', '-e', 'inject=fsync,fdatasync:delay_exit=1000000'];

(process.platform === 'linux' ? test : test.skip)(
  'with flushes of a second, the embedded store takes 50 posts a second, and still flushes them',
  async (t) => {
    const master = await startMaster(t, {server: {maxServersPerIP: 1000, sqpCheckIntervalSeconds: 1}});
    // The store is made at the disk's own speed.
    await master.programs.serve.stop();
    const trace = join(master.home, 'trace');
    // With -D, the process that the test stops is Muster and not strace.
    const strace = ['-D', '-f', '-y', '--seccomp-bpf', '-o', trace, ...SLOW_FLUSHES];
    const muster = [process.execPath, musterPath, 'serve', '--config', master.config];
    const serve = start(t, findProgram('strace'), [...strace, ...muster]);
    await serve.printed(/Muster is running/);

    const statuses = new Set();
    await atRate(50, 4, async (index) =>
      statuses.add((await master.post({Port: index + 1, Name: 'n'})).status),
    );
    t.deepEqual([...statuses], [200]);
    await master.listed((servers) => servers.length === 200);
    t.notRegex(serve.stdout + serve.stderr, /locked/);
    t.true(readFileSync(trace, 'utf8').match(/sync\(\d+<.*muster\.sqlite-wal>/g).length > 3);
  },
);
