import {randomInt} from 'node:crypto';
import {setTimeout as sleep} from 'node:timers/promises';
import {MusterError} from '../common/errors.ts';
import {isIPv6} from '../protocol/address.ts';
import {specialRange} from '../protocol/ip.ts';
import type {AnnouncerWarning} from '../sdk/announcer/options.ts';
import {isAccepted, postHeartbeat} from '../sdk/announcer/post.ts';
import {masterIP, routesTo} from '../sdk/announcer/routes.ts';
import {readMasterUrl} from '../sdk/list/known-masters.ts';
import {bindUdpSocket, closeUdpSocket} from '../sdk/udp.ts';
import {startSimulatedServer} from './demo/simulated-server.ts';
import {stopRequested} from './stop-requested.ts';

const FIRST_PORT = 27_100;
const OFFICIAL_ONE_IN = 6;

export interface DemoOptions {
  master: string;
  servers: number;
  apiKey?: string;
}

export async function runDemo({master: url, servers: count, apiKey}: DemoOptions): Promise<void> {
  const master = readMasterUrl(url);
  const addressOf = await chooseAddresses(loopbackOf(master));
  await checkMaster(master, addressOf(0));

  let isStopping = false;
  const stopping = stopRequested().then(() => (isStopping = true));
  const reportedCodes = new Set<string>();
  const onWarning = ({code, message}: AnnouncerWarning): void => {
    if (!reportedCodes.has(code)) console.error(`muster: ${message}`);
    reportedCodes.add(code);
  };
  const stoppers: (() => Promise<void>)[] = [];
  try {
    for (let index = 0; index < count && !isStopping; index++) {
      const key = index % OFFICIAL_ONE_IN === 0 ? apiKey : undefined;
      const options = {
        masters: master,
        address: addressOf(index),
        apiKey: key,
        learnMasters: false,
        onWarning,
      };
      stoppers.push(await startSimulatedServer(index, FIRST_PORT + index, options));
      await sleep(2);
    }
    console.log(`Simulated servers: ${stoppers.length}. See them at ${master}/ and stop them with Ctrl+C.`);
    await stopping;
  } finally {
    await Promise.all(stoppers.map((stop) => stop()));
  }
}

/** Invented servers must never reach a list that real players read. */
function loopbackOf(master: string): string {
  const ip = new URL(master).hostname === 'localhost' ? '127.0.0.1' : masterIP(master);
  if (ip !== undefined && specialRange(ip) === 'loopback') return ip;
  throw new MusterError('not_loopback', `The demo posts only to a master on loopback, and ${master} is not.`);
}

/** An address for each server keeps the demo within the limits per address. macOS has only 127.0.0.1. */
async function chooseAddresses(masterAddress: string): Promise<(index: number) => string> {
  if (isIPv6(masterAddress)) return () => masterAddress;
  const block = randomInt(10, 250);
  const spread = (index: number): string => `127.${block}.${Math.floor(index / 250)}.${1 + (index % 250)}`;
  try {
    await closeUdpSocket(await bindUdpSocket(spread(0), 0));
    return spread;
  } catch {
    return () => '127.0.0.1';
  }
}

/** Tests that the master accepts this address, with a `shutdown`, since that post lists nothing. */
async function checkMaster(master: string, address: string): Promise<void> {
  for (const route of routesTo(master, address)) {
    const outcome = await postHeartbeat(route, {Event: 'shutdown', Port: FIRST_PORT}, 5000);
    if (isAccepted(outcome)) return;
    const {code, message} = outcome.problem;
    throw new MusterError(code, `${master}: ${message} The demo needs a master: "muster serve --local".`);
  }
}
