import {isDeepStrictEqual} from 'node:util';
import {isQueryProtocol} from '../../protocol/query-protocols.ts';
import {isChecked} from '../model/lifecycle.ts';
import type {Check, Server} from '../model/server.ts';
import type {ServerSink} from '../registry/server-feed.ts';
import type {ProbeResult, ProbeTarget} from './probe.ts';
import {isOwnShare} from './share.ts';
import {Wheel} from './wheel.ts';

const MAX_IN_FLIGHT = 8192;
/** The most probes that may start in one tick. The answers to more would overflow the socket's buffer. */
const MAX_BURST = 768;

export interface CheckResult {
  endpoint: string;
  check: Check;
}

interface CheckerOptions {
  name: string;
  intervalMs: number;
  failureThreshold: number;
  probe: (target: ProbeTarget) => Promise<ProbeResult>;
}

interface Watched extends ProbeTarget {
  endpoint: string;
  /** The verdict that the database has. */
  stored: Check;
  isOwn: boolean;
  isInFlight: boolean;
  failures: number;
}

/** Decides whom to ask when, and what the answers mean. It learns of servers from a `ServerFeed`. */
export class Checker implements ServerSink {
  readonly #options: CheckerOptions;
  readonly #watched = new Map<string, Watched>();
  readonly #waiting = new Set<Watched>();
  readonly #burst = new Set<Watched>();
  readonly #unsaved = new Map<string, CheckResult>();
  readonly #wheel: Wheel<Watched>;
  /** The servers that the feed has not named again since it restarted. */
  #unconfirmed = new Set<string>();
  #others: string[] = [];
  #inFlight = 0;

  constructor(options: CheckerOptions) {
    this.#options = options;
    this.#wheel = new Wheel(options.intervalMs);
  }

  restart(): void {
    this.#unconfirmed = new Set(this.#watched.keys());
  }

  take(endpoint: string, server: Server | undefined): void {
    this.#unconfirmed.delete(endpoint);
    const known = this.#watched.get(endpoint);
    if (known && isChecked(server) && isSameTarget(known, server)) {
      known.stored = server.check;
      return;
    }
    if (known) this.#forget(known);
    if (isChecked(server)) this.#watch(server);
  }

  /** Tells the checker that a read of the feed is complete. */
  caughtUp(): void {
    for (const endpoint of this.#unconfirmed) this.take(endpoint, undefined);
    this.#send();
  }

  /** Splits the servers with the other live checkers. */
  shareWith(names: string[]): void {
    const others = names.filter((name) => name !== this.#options.name);
    if (others.join() === this.#others.join()) return;
    this.#others = others;
    for (const server of this.#watched.values()) this.#claim(server);
  }

  /** Asks the servers whose turn has come, and gives the milliseconds until the next ones'. */
  tick(nowMs = performance.now()): number {
    for (const server of this.#wheel.due(nowMs)) {
      if (server.isOwn && !server.isInFlight) this.#waiting.add(server);
    }
    this.#burst.clear();
    this.#send();
    return this.#wheel.tickMs - (nowMs % this.#wheel.tickMs);
  }

  /** Hands over the verdicts that the database lacks. If `record` fails, they are kept for the next try. */
  async save(record: (results: CheckResult[]) => Promise<void>): Promise<void> {
    const results = [...this.#unsaved.values()];
    await record(results);
    for (const result of results) {
      if (this.#unsaved.get(result.endpoint) === result) this.#unsaved.delete(result.endpoint);
    }
  }

  #watch({endpoint, listing, check}: Server): void {
    if (!isQueryProtocol(listing.QueryProtocol)) return;
    const target = {host: listing.IP, port: listing.SQPPort, protocol: listing.QueryProtocol};
    const server = {...target, endpoint, stored: check, isOwn: false, isInFlight: false, failures: 0};
    this.#watched.set(endpoint, server);
    this.#wheel.add(server);
    this.#claim(server);
  }

  #claim(server: Watched): void {
    const wasOwn = server.isOwn;
    server.isOwn = isOwnShare(server.endpoint, this.#options.name, this.#others);
    if (!server.isOwn) server.failures = 0;
    else if (!wasOwn && !server.isInFlight && server.stored.status === 'pending') this.#waiting.add(server);
  }

  #forget(server: Watched): void {
    this.#watched.delete(server.endpoint);
    this.#unsaved.delete(server.endpoint);
    this.#waiting.delete(server);
    this.#wheel.delete(server);
  }

  #send(): void {
    for (const server of this.#waiting) {
      if (this.#inFlight === MAX_IN_FLIGHT || this.#burst.size === MAX_BURST) return;
      this.#waiting.delete(server);
      this.#burst.add(server);
      this.#inFlight++;
      server.isInFlight = true;
      void this.#options.probe(server).then((result) => {
        server.isInFlight = false;
        const isBurstHalved = this.#burst.delete(server) && this.#burst.size === MAX_BURST / 2;
        // Refilling in batches keeps a long queue from being walked once for each answer.
        if (--this.#inFlight === MAX_IN_FLIGHT / 2 || isBurstHalved) this.#send();
        if (this.#watched.get(server.endpoint) === server) this.#judge(server, result);
      });
    }
  }

  #judge(server: Watched, result: ProbeResult): void {
    if (result.kind === 'inconclusive') return;
    server.failures = result.kind === 'answered' ? 0 : server.failures + 1;
    if (result.kind !== 'answered' && server.failures < this.#options.failureThreshold) return;
    const status = result.kind === 'answered' ? 'online' : 'offline';
    const liveFields = result.kind === 'answered' ? result.liveFields : undefined;
    const {endpoint, stored} = server;
    const latest = this.#unsaved.get(endpoint)?.check ?? stored;
    if (latest.status === status && isDeepStrictEqual(latest.liveFields, liveFields)) return;
    this.#unsaved.set(endpoint, {endpoint, check: {targetVersion: stored.targetVersion, status, liveFields}});
  }
}

function isSameTarget({stored, protocol, port}: Watched, {check, listing}: Server): boolean {
  return (
    stored.targetVersion === check.targetVersion &&
    protocol === listing.QueryProtocol &&
    port === listing.SQPPort
  );
}
