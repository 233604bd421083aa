import {mkdirSync} from 'node:fs';
import {ROLES} from '../../server/roles/role.ts';
import {prepareMaster} from '../../test/helpers/master.ts';
import {runNginx} from '../../test/helpers/nginx.ts';
import {runMuster} from '../../test/helpers/process.ts';
import {DATABASE_URL} from './galera.ts';
import {clockOf, run} from './sandbox.ts';

/** These timeouts are far shorter than the defaults, so that a fault can outlast them. */
export const TIMES = {serverTimeoutSeconds: 15, sqpCheckIntervalSeconds: 2, sqpTimeoutMilliseconds: 1500};

const MACHINES = [
  {name: 'a', apiPort: 5001, nginxPort: 8001, checkerGroup: 7001, clock: ['Pacific/Kiritimati', 47]},
  {name: 'b', apiPort: 5002, nginxPort: 8002, checkerGroup: 7002, clock: ['Pacific/Pago_Pago', -93]},
];

/** Two machines whose clocks and time zones differ, each with nginx and all three roles. */
export function startMachines(t, keepLog) {
  return Promise.all(MACHINES.map((machine) => startMachine(t, machine, keepLog)));
}

async function startMachine(t, {name, apiPort, nginxPort, checkerGroup, clock}, keepLog) {
  const env = clockOf(...clock);
  const directory = `/run/muster-${name}`;
  mkdirSync(directory);
  run('mount', '-t', 'tmpfs', '-o', 'size=8m,mode=755', 'drill', directory);
  const master = await prepareMaster(t, {
    server: {port: apiPort, heartbeatRatePerSecond: 5, heartbeatBurst: 20, ...TIMES},
    database: {url: DATABASE_URL},
    publisher: {directory},
    nginx: {listen: `127.0.0.1:${nginxPort}`, apiServers: MACHINES.map((other) => other.apiPort).join()},
  });
  const {stdout: site} = await runMuster(t, ['nginx', '--config', master.config]);
  const programs = {};
  const machine = {
    name,
    directory,
    /** The checker runs in a group of its own, by which the firewall knows its packets. */
    checkerGroup,
    url: `http://127.0.0.1:${nginxPort}`,
    /** False while the drill keeps nginx down. */
    isServing: false,
    async start(part) {
      const gid = part === 'checker' ? checkerGroup : undefined;
      const program = part === 'nginx' ? runNginx(t, site, nginxPort, {env}) : master.start(part, {env, gid});
      programs[part] = keepLog(`${part}-${name}`, await program);
      if (part === 'nginx') machine.isServing = true;
    },
    signal: (part, signal) => programs[part].child.kill(signal),
    kill(part) {
      if (part === 'nginx') {
        machine.isServing = false;
        const {pid} = programs.nginx.child;
        const workers = run('pgrep', '-P', String(pid)).trim().split('\n').map(Number);
        for (const victim of [pid, ...workers]) process.kill(victim, 'SIGKILL');
      }
      return programs[part].stop('SIGKILL');
    },
  };
  await Promise.all([...ROLES, 'nginx'].map(machine.start));
  return machine;
}
