import {createSocket} from 'node:dgram';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {start} from '../../test/helpers/process.ts';
import {
  datagramOf,
  fetchDatagrams,
  fetchServers,
  NO_BUDGETS,
  startPeer,
  startQuake3Fleet,
  startQuake3Master,
} from '../../test/helpers/quake3.ts';
import {until} from '../../test/helpers/wait.ts';
import {alternate, median} from '../rig/rounds.ts';
import {cpuMsOf} from '../rig/usage.ts';

const SERVERS = 1000;
const ROUND_MS = 1000;
const CLIENT_SOCKETS = 8;
const IN_FLIGHT_PER_SOCKET = 4;
const REQUEST = datagramOf('getservers 71 empty full');

export default async function measure(run) {
  const master = await startQuake3Master(run, {roles: ['api'], quake3: NO_BUDGETS});
  const client = await startPeer(run, master);
  await startQuake3Fleet(run, master, SERVERS);
  await until(async () => (await fetchServers(client)).length === SERVERS);
  const reply = await fetchDatagrams(client);

  const script = fileURLToPath(new URL('../rig/bare-dgram.ts', import.meta.url));
  const hex = reply.map((datagram) => datagram.toString('hex'));
  const bare = start(run, process.execPath, [...process.execArgv, script, ...hex]);
  const barePort = Number((await bare.printed(/^\d+$/m))[0]);
  const [ours, theirs] = await alternate(
    () => askForLists(master.udpPort, master.programs.api, reply.at(-1)),
    () => askForLists(barePort, bare, reply.at(-1)),
  );
  // The client reads as many datagrams as the master sends, so it may hold both back. CPU time leaves it out.
  for (const [figure, unit] of Object.entries({
    perSecond: 'a second',
    perCpuSecond: 'a second of CPU time',
  })) {
    run.report({
      name: `getservers answered, ${SERVERS} servers`,
      value: median(ours, figure),
      unit,
      baseline: {name: 'a bare socket that sends the same datagrams', value: median(theirs, figure)},
      target: {atLeast: 0.8},
    });
  }
}

async function askForLists(port, {child: {pid}}, lastDatagram) {
  const before = {cpuMs: cpuMsOf(pid), ms: performance.now()};
  let lists = 0;
  const sockets = Array.from({length: CLIENT_SOCKETS}, () => {
    const socket = createSocket('udp4').on('message', (datagram) => {
      if (!datagram.equals(lastDatagram)) return;
      lists++;
      socket.send(REQUEST);
    });
    socket.connect(port, '127.0.0.1', () => {
      for (let sent = 0; sent < IN_FLIGHT_PER_SOCKET; sent++) socket.send(REQUEST);
    });
    return socket;
  });
  await sleep(ROUND_MS);
  for (const socket of sockets) socket.close();
  return {
    perSecond: (lists * 1000) / (performance.now() - before.ms),
    perCpuSecond: (lists * 1000) / (cpuMsOf(pid) - before.cpuMs),
  };
}
