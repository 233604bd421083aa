import {setTimeout as sleep} from 'node:timers/promises';
import {isIPv4} from 'node:net';
import {MusterError} from '../../common/errors.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import {type Endpoint, formatEndpoint} from '../../protocol/address.ts';
import {BEACON_PORTS, readLanIdentity, SWEPT_PORT_COUNT} from '../../protocol/lan.ts';
import {asCount} from '../../protocol/server-info.ts';
import {aborted} from '../query/errors.ts';
import {QueryClient} from '../query/client.ts';
import {type LanServer, toLanServer} from './lan-server.ts';
import {isLoopback, ownNetworks} from './networks.ts';
import {BeaconPinger} from './beacon-pinger.ts';
import {addressesToSweep, Subnet} from './subnet.ts';

export interface LanOptions {
  /** Own addresses with their prefix lengths, such as `192.168.1.20/24`. Default: those of every interface. */
  networks?: readonly string[];
  /** How many addresses are asked one by one, over all networks; 0 only broadcasts. Default: 768. */
  maxSweptAddresses?: number;
  /** How long to listen after the sweep. Default: 600. */
  waitMs?: number;
  signal?: AbortSignal;
  /** Hears all that is found so far, whenever that changes. */
  onProgress?: (servers: LanServer[]) => void;
}

const OPTION_NAMES: NamesOf<LanOptions> = {
  networks: true,
  maxSweptAddresses: true,
  waitMs: true,
  signal: true,
  onProgress: true,
};

/** Each swept address takes a place in the system's ARP table, which on Linux has 1,024. */
const DEFAULT_MAX_SWEPT_ADDRESSES = 768;
const SWEEP_STEP = {addresses: 8, ms: 10};
/** Wi-Fi does not resend a lost broadcast. */
const BROADCAST_ROUNDS = 3;
const MAX_BEACONS = 4096;
/** Of loopback's 16 million addresses, only the first few are in common use. */
const LOOPBACK_NETWORK = '127.0.0.1/28';

/** Finds the servers on this machine and its networks, with no master. Each is given once. */
export async function discoverLan(options: LanOptions = {}): Promise<LanServer[]> {
  checkNames("discoverLan's options", options, OPTION_NAMES);
  const {maxSweptAddresses = DEFAULT_MAX_SWEPT_ADDRESSES, waitMs = 600, signal} = options;
  if (asCount(maxSweptAddresses) === undefined || asCount(waitMs) === undefined) {
    throw new MusterError(
      'invalid_option',
      'maxSweptAddresses and waitMs must be whole numbers up to 65535.',
    );
  }
  const networks = options.networks ?? [
    LOOPBACK_NETWORK,
    ...ownNetworks().filter((cidr) => !isLoopback(cidr)),
  ];
  if (!Array.isArray(options.networks ?? []))
    throw new MusterError('invalid_option', 'networks must be an array.');
  const subnets = networks.map((cidr) => new Subnet(cidr));
  const search = new Search(subnets, options);
  try {
    signal?.throwIfAborted();
    await search.broadcast();
    for (const [index, ip] of addressesToSweep(subnets, maxSweptAddresses).entries()) {
      if (index % SWEEP_STEP.addresses === 0) await sleep(SWEEP_STEP.ms, undefined, {signal});
      await search.sweep(ip);
    }
    for (let round = 1; round <= BROADCAST_ROUNDS; round++) {
      await sleep(waitMs / BROADCAST_ROUNDS, undefined, {signal});
      if (round < BROADCAST_ROUNDS) await search.broadcast();
    }
    const servers = await search.finish();
    signal?.throwIfAborted();
    return servers;
  } catch (error) {
    throw signal?.aborted ? aborted(signal) : error;
  } finally {
    await search.close();
  }
}

/** Queries each beacon that answers a ping. */
class Search {
  readonly #subnets: readonly Subnet[];
  readonly #options: LanOptions;
  readonly #client = new QueryClient();
  readonly #pinger = new BeaconPinger((beacon) => this.#heard(beacon));
  readonly #machines = new Set<string>();
  readonly #beacons = new Set<string>();
  readonly #byInstance = new Map<string, LanServer>();
  readonly #followUps = new Set<Promise<void>>();

  constructor(subnets: readonly Subnet[], options: LanOptions) {
    this.#subnets = subnets;
    this.#options = options;
  }

  async broadcast(): Promise<void> {
    for (const {ownAddress, broadcastAddress} of this.#subnets) {
      // A firewall may keep even this machine's own broadcasts from it.
      await this.#pinger.ping(ownAddress, BEACON_PORTS.count);
      if (broadcastAddress) await this.#pinger.ping(broadcastAddress, BEACON_PORTS.count);
    }
  }

  sweep(ip: string): Promise<void> {
    return this.#pinger.ping(ip, SWEPT_PORT_COUNT);
  }

  async finish(): Promise<LanServer[]> {
    // One follow-up may add others to the set, and this loop waits for those too.
    for (const followUp of this.#followUps) await followUp;
    return this.#servers();
  }

  close(): Promise<void> {
    this.#client.close();
    return this.#pinger.close();
  }

  #heard(beacon: Endpoint): void {
    const {ip, port} = beacon;
    const key = formatEndpoint(ip, port);
    const isBeaconPort = port >= BEACON_PORTS.first && port < BEACON_PORTS.first + BEACON_PORTS.count;
    if (!isBeaconPort || !this.#subnets.some((subnet) => subnet.has(ip))) return;
    if (this.#beacons.has(key) || this.#beacons.size === MAX_BEACONS) return;
    this.#beacons.add(key);
    this.#follow(this.#ask(beacon));
    if (this.#machines.has(ip)) return;
    // A machine with one server may have more, on ports that a sweep leaves out.
    this.#machines.add(ip);
    this.#follow(this.#pinger.ping(ip, BEACON_PORTS.count));
  }

  #follow(work: Promise<void>): void {
    this.#followUps.add(work);
    // `finish` reports the failure; until then it must not count as unhandled.
    work.catch(() => undefined);
  }

  async #ask({ip, port}: Endpoint): Promise<void> {
    const {signal, onProgress} = this.#options;
    const result = await this.#client
      .query({host: ip, port}, {protocol: 'dqp', timeoutMs: 700, attempts: 3, signal})
      .catch((error: unknown) => {
        if (!(error instanceof MusterError)) throw error;
      });
    const identity = readLanIdentity(result?.dqp?.sections.info);
    if (!result || !identity) return;
    // A server that listens on one address is of use only if that is on the network where it was heard.
    const {instance, address = ip} = identity;
    if (!isIPv4(address) || !this.#subnets.some((subnet) => subnet.has(ip) && subnet.has(address))) return;
    const known = this.#byInstance.get(instance);
    // Unlike loopback, a LAN address can be passed on to a friend.
    if (known && (!isLoopback(known.IP) || isLoopback(address))) return;
    this.#byInstance.set(instance, toLanServer(address, identity, result));
    onProgress?.(this.#servers());
  }

  /** A game with two query hosts is still one place to join. */
  #servers(): LanServer[] {
    const found = [...this.#byInstance.values()];
    return [...new Map(found.map((server) => [formatEndpoint(server.IP, server.Port), server])).values()];
  }
}
