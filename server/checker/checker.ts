import {splitHostPort} from '../../protocol/address.ts';
import type {QueryProtocol} from '../../protocol/query-protocols.ts';
import type {CheckResult, TargetRow, TargetSink} from '../registry/checks.ts';
import type {ProbeResult, ProbeTarget} from './probe.ts';
import {isOwnShare} from './share.ts';
import {Wheel} from './wheel.ts';

const MAX_IN_FLIGHT = 8192;
/** Of those, begun since the last tick. More answers at once would look like an overflow to the query client. */
const MAX_BURST = 768;

export interface CheckerOptions {
  name: string;
  intervalMs: number;
  failureThreshold: number;
  probe: (target: ProbeTarget) => Promise<ProbeResult>;
}

interface Watched extends ProbeTarget {
  /** As the database last had it. */
  stored: TargetRow;
  isOwn: boolean;
  isInFlight: boolean;
  failures: number;
}

/** Decides whom to ask when, and what the answers mean. It learns of servers as the sink of a `TargetFeed`. */
export class Checker implements TargetSink {
  readonly #options: CheckerOptions;
  readonly #watched = new Map<string, Watched>();
  readonly #waiting = new Set<Watched>();
  readonly #burst = new Set<Watched>();
  readonly #unsaved = new Map<string, CheckResult>();
  readonly #wheel: Wheel<Watched>;
  /** After a restart of the feed: the servers that it has not named again yet. */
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

  take(endpoint: string, row: TargetRow | undefined): void {
    this.#unconfirmed.delete(endpoint);
    const known = this.#watched.get(endpoint);
    if (known && row && known.stored.targetStep === row.targetStep && known.stored.target === row.target) {
      known.stored = row;
      return;
    }
    if (known) this.#forget(known);
    if (row) this.#watch(row);
  }

  /** Ends a read of the feed. */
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

  /** Hands over the verdicts that the database lacks. Those of a `record` that fails are kept for the next. */
  async save(record: (results: CheckResult[]) => Promise<void>): Promise<void> {
    const results = [...this.#unsaved.values()];
    await record(results);
    for (const result of results) {
      if (this.#unsaved.get(result.endpoint) === result) this.#unsaved.delete(result.endpoint);
    }
  }

  #watch(stored: TargetRow): void {
    const [protocol, port] = stored.target.split(' ') as [QueryProtocol, string];
    const host = splitHostPort(stored.endpoint)?.host ?? '';
    const server = {host, port: Number(port), protocol, stored, isOwn: false, isInFlight: false, failures: 0};
    this.#watched.set(stored.endpoint, server);
    this.#wheel.add(server);
    this.#claim(server);
  }

  #claim(server: Watched): void {
    const wasOwn = server.isOwn;
    server.isOwn = isOwnShare(server.stored.endpoint, this.#options.name, this.#others);
    if (!server.isOwn) server.failures = 0;
    else if (!wasOwn && !server.isInFlight && server.stored.status === 'pending') this.#waiting.add(server);
  }

  #forget(server: Watched): void {
    this.#watched.delete(server.stored.endpoint);
    this.#unsaved.delete(server.stored.endpoint);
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
        if (this.#watched.get(server.stored.endpoint) === server) this.#judge(server, result);
      });
    }
  }

  #judge(server: Watched, result: ProbeResult): void {
    if (result.kind === 'inconclusive') return;
    server.failures = result.kind === 'answered' ? 0 : server.failures + 1;
    if (result.kind !== 'answered' && server.failures < this.#options.failureThreshold) return;
    const status = result.kind === 'answered' ? 'online' : 'offline';
    const liveCounts = result.kind === 'answered' ? result.liveCounts : '';
    const {endpoint, targetStep} = server.stored;
    const latest = this.#unsaved.get(endpoint) ?? server.stored;
    if (latest.status === status && latest.liveCounts === liveCounts) return;
    this.#unsaved.set(endpoint, {endpoint, targetStep, status, liveCounts});
  }
}
