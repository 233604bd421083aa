import {rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {emptyPrimary} from './empty-primary.ts';
import {NODE_ADDRESSES} from './galera.ts';
import {TIMES} from './machines.ts';
import {freezeRemoteDatabase} from './remote-database.ts';
import {cutOff, loseUdpOf} from './sandbox.ts';

const SHORT_MS = 3000;
/** Long enough for the rest of the cluster to notice, and take over. */
const TAKEOVER_MS = 11_000;
/** Long enough that every timed server would expire if the master blamed it for the outage. */
const LONG_MS = (TIMES.serverTimeoutSeconds + 2) * 1000;

/** Each fault lasts for `ms`. Its `begin` causes it, and returns the function that repairs it. */
export function listFaults(cluster) {
  const {galera, machines} = cluster;
  const [a, b] = machines;

  const kill = (part, victims) => async () => {
    await Promise.all(victims.map((machine) => machine.kill(part)));
    return () => Promise.all(victims.map((machine) => machine.start(part)));
  };

  const cutCheckers = (victims) => () => loseUdpOf(victims.map(({checkerGroup}) => checkerGroup));

  const stopWriter = (signal) => async () => {
    const node = await galera.writer();
    await node.program.stop(signal);
    return node.restart;
  };

  /** Cuts the writer off from the other nodes but not from haproxy, which is harder to detect than a crash. */
  async function cutWriterOff() {
    return cutOff((await galera.writer()).name, NODE_ADDRESSES);
  }

  async function killProxy() {
    await galera.proxy.program.stop('SIGKILL');
    return galera.proxy.start;
  }

  function freezeApi() {
    a.signal('api', 'SIGSTOP');
    return () => a.signal('api', 'SIGCONT');
  }

  function freezeDatabase() {
    const signalAll = (signal) => galera.nodes.forEach(({program}) => program.child.kill(signal));
    signalAll('SIGSTOP');
    return () => signalAll('SIGCONT');
  }

  async function fillDirectory() {
    const filler = join(b.directory, 'filler');
    // The publisher frees some space whenever it replaces or removes a file, so fill the directory repeatedly.
    for (let round = 0; round < 20; round++, await sleep(20)) {
      try {
        writeFileSync(filler, Buffer.alloc(2 ** 23), {flag: 'a'});
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    }
    return () => rmSync(filler);
  }

  return [
    {name: 'None', ms: SHORT_MS, begin: () => () => {}},
    {name: 'Kill one API', ms: SHORT_MS, begin: kill('api', [a])},
    {name: 'Kill both APIs', ms: LONG_MS, begin: kill('api', [a, b])},
    {name: 'Freeze one API', ms: LONG_MS, begin: freezeApi},
    {name: 'Kill one publisher', ms: SHORT_MS, begin: kill('publisher', [b])},
    {name: 'Kill one nginx', ms: SHORT_MS, begin: kill('nginx', [a])},
    {name: 'Kill one checker', ms: TAKEOVER_MS, begin: kill('checker', [b])},
    {name: 'Cut one checker from the games', ms: LONG_MS, begin: cutCheckers([b])},
    {name: 'Cut both checkers from the games', ms: LONG_MS, begin: cutCheckers([a, b])},
    {name: 'Kill haproxy', ms: SHORT_MS, begin: killProxy},
    {name: 'Stop the writer node', ms: SHORT_MS, begin: stopWriter('SIGTERM')},
    {name: 'Kill the writer node', ms: TAKEOVER_MS, begin: stopWriter('SIGKILL')},
    {name: 'Cut the writer from its peers', ms: LONG_MS, begin: cutWriterOff},
    {name: 'Freeze all three nodes', ms: LONG_MS, begin: freezeDatabase},
    freezeRemoteDatabase(cluster),
    emptyPrimary(cluster, LONG_MS),
    {name: 'Fill one publish directory', ms: SHORT_MS * 2, begin: fillDirectory},
  ];
}
