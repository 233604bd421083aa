import {isDeepStrictEqual} from 'node:util';
import {codeOf} from '../../common/errors.ts';
import {RecentMap} from '../../common/recent-map.ts';
import {mendAnswer} from '../../protocol/mend-answer.ts';
import {transportOf} from '../../protocol/query-protocols.ts';
import {isChecked} from '../model/lifecycle.ts';
import {type Check, DESCRIBING_FIELDS, type Server, targetOf} from '../model/server.ts';
import type {ServerSink} from '../registry/server-feed.ts';
import {FAMILIES, type Family, findCutOff} from './cut-off.ts';
import type {ProbeResult, ProbeTarget} from './probe.ts';
import {isOwnShare} from './share.ts';
import {isAnotherServersAnswer, isSameTarget, toWatched, type Watched} from './watched.ts';
import {Wheel} from './wheel.ts';

const MAX_IN_FLIGHT = 8192;
/** The most probes that may start in one tick. The answers to more would overflow the socket's buffer. */
const MAX_BURST = 768;
/** A server that may have shut down is asked this often, since it can go on answering for a moment. */
const ASK_LEAVING_EVERY_MS = 1000;

interface CheckResult {
  endpoint: string;
  check: Check;
}

interface CheckerOptions {
  name: string;
  intervalMs: number;
  failureThreshold: number;
  /** The attempts share one timeout. */
  probe: (target: ProbeTarget, attempts: number) => Promise<ProbeResult>;
}

/** Decides whom to ask when, and what the answers mean. It learns of servers from a `ServerFeed`. */
export class Checker implements ServerSink {
  readonly #options: CheckerOptions;
  readonly #watched = new Map<string, Watched>();
  readonly #leaving = new Set<Watched>();
  readonly #waiting = new Set<Watched>();
  readonly #burst = new Set<Watched>();
  readonly #unsaved = new Map<Watched, Check>();
  readonly #roomProbes = new RecentMap<{askedMs: number; result: Promise<ProbeResult>}>(MAX_IN_FLIGHT);
  readonly #wheel: Wheel<Watched>;
  /** The servers that the feed has not named again since it restarted. */
  #unconfirmed = new Set<string>();
  #others: Record<Family, string[]> = {IPv4: [], IPv6: []};
  #cutOff: Family[] = [];
  /** When each family was last found to be cut off. A probe that was sent before then counts against nobody. */
  readonly #cutOffMs: Record<Family, number> = {IPv4: -Infinity, IPv6: -Infinity};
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
    if (known && !(isChecked(server) && isSameTarget(known, server))) this.#forget(known);
    const target = isChecked(server) && targetOf(server);
    if (!target) return;
    const watched = this.#watched.get(endpoint) ?? this.#watch(toWatched(server, target));
    watched.stored = server.check;
    watched.hostname = target.hostname;
    watched.isDescribedByAnswers = server.isDescribedByAnswers;
    if (server.lifetime === 'leaving') this.#leaving.add(watched);
    else this.#leaving.delete(watched);
  }

  /** Tells the checker that a read of the feed is complete. */
  caughtUp(): void {
    for (const endpoint of this.#unconfirmed) this.take(endpoint, undefined);
    this.#send();
  }

  /** Splits the servers of each IP family with the other checkers that can reach it. */
  shareWith(able: Record<Family, string[]>): void {
    const others = {...able};
    for (const family of FAMILIES)
      others[family] = able[family].filter((name) => name !== this.#options.name);
    if (isDeepStrictEqual(others, this.#others)) return;
    this.#others = others;
    for (const server of this.#watched.values()) this.#claim(server);
  }

  /** Gives the IP families that this checker cannot reach. It calls none of their servers offline. */
  findCutOff(): Family[] {
    const servers = [...this.#watched.values()];
    // A share that was just taken over from another checker says nothing until it has been asked.
    const witnesses = servers.filter(
      ({isOwn, stored, isSilent}) => isOwn && stored.status === 'online' && isSilent !== undefined,
    );
    this.#cutOff = findCutOff(witnesses);
    for (const family of this.#cutOff) this.#cutOffMs[family] = performance.now();
    for (const server of servers) if (this.#cutOff.includes(server.family)) server.failures = 0;
    return this.#cutOff;
  }

  /** Asks the servers whose turn has come, and gives the milliseconds until the next ones'. */
  tick(nowMs = performance.now()): number {
    const leaving = [...this.#leaving].filter(
      ({askedMs}) => performance.now() - askedMs >= ASK_LEAVING_EVERY_MS,
    );
    for (const server of [...leaving, ...this.#wheel.due(nowMs)]) {
      if (server.isOwn && !server.isInFlight) this.#waiting.add(server);
    }
    this.#burst.clear();
    this.#send();
    return this.#wheel.tickMs - (nowMs % this.#wheel.tickMs);
  }

  /** Hands over the verdicts that the database lacks. If `record` fails, they are kept for the next try. */
  async save(record: (results: CheckResult[]) => Promise<void>): Promise<void> {
    const offline = [...this.#unsaved].flatMap(([server, {status}]) => (status === 'offline' ? server : []));
    if (offline.length > 0) this.findCutOff();
    for (const server of offline) if (this.#cutOff.includes(server.family)) this.#unsaved.delete(server);
    const verdicts = [...this.#unsaved];
    await record(verdicts.map(([{endpoint}, check]) => ({endpoint, check})));
    for (const [server, check] of verdicts)
      if (this.#unsaved.get(server) === check) this.#unsaved.delete(server);
  }

  #watch(server: Watched): Watched {
    this.#watched.set(server.endpoint, server);
    this.#wheel.add(server);
    this.#claim(server);
    return server;
  }

  #claim(server: Watched): void {
    const wasOwn = server.isOwn;
    server.isOwn = isOwnShare(server.endpoint, this.#options.name, this.#others[server.family]);
    if (wasOwn || !server.isOwn) return;
    server.failures = 0;
    server.isSilent = undefined;
    if (!server.isInFlight && server.stored.status === 'pending') this.#waiting.add(server);
  }

  #forget(server: Watched): void {
    this.#watched.delete(server.endpoint);
    for (const group of [this.#unsaved, this.#leaving, this.#waiting, this.#wheel]) group.delete(server);
  }

  #send(): void {
    for (const server of this.#waiting) {
      if (this.#inFlight === MAX_IN_FLIGHT || this.#burst.size === MAX_BURST) return;
      this.#waiting.delete(server);
      this.#burst.add(server);
      // The query client limits TCP connections itself. Counted here too, slow ones could hold up UDP checks.
      const places = transportOf(server.protocol) === 'tcp' ? 0 : 1;
      this.#inFlight += places;
      server.isInFlight = true;
      server.askedMs = performance.now();
      const attempts = this.#leaving.has(server) ? this.#options.failureThreshold : 1;
      void this.#probe(server, attempts).then((result) => {
        server.isInFlight = false;
        this.#inFlight -= places;
        const isBurstHalved = this.#burst.delete(server) && this.#burst.size === MAX_BURST / 2;
        // Refilling in batches keeps a long queue from being walked once for each answer.
        if (this.#inFlight === MAX_IN_FLIGHT / 2 || isBurstHalved) this.#send();
        if (this.#watched.get(server.endpoint) === server) this.#judge(server, result, attempts);
      });
    }
  }

  /** The rooms of one process share their probes, or a thousand rooms would flood its query port. */
  #probe(server: Watched, attempts: number): Promise<ProbeResult> {
    const {probe, intervalMs} = this.#options;
    if (!server.isRoom || attempts > 1) return probe(server, attempts);
    const key = `${server.host} ${server.port} ${server.protocol} ${server.hostname}`;
    const recent = this.#roomProbes.get(key);
    if (recent && server.askedMs - recent.askedMs < intervalMs / 2) return recent.result;
    const result = probe(server, attempts);
    this.#roomProbes.set(key, {askedMs: server.askedMs, result});
    return result;
  }

  #judge(server: Watched, result: ProbeResult, attempts: number): void {
    if (result.kind === 'inconclusive') {
      // Having no route says nothing about the server, but it is a sign that this checker is cut off.
      if (codeOf(result.error) === 'unreachable') server.isSilent = true;
      return;
    }
    if (result.kind === 'answered' && !isAnotherServersAnswer(server, result.info?.Port, this.#watched)) {
      server.failures = 0;
      server.isSilent = false;
      server.hasStatedOwnPort ||= result.info?.Port === server.gamePort;
      const {info, liveFields: counts} = result;
      const liveFields =
        server.isDescribedByAnswers && info ? {...mendAnswer(info, DESCRIBING_FIELDS), ...counts} : counts;
      // The counts in an answer are those of the whole process, and not of one of its rooms.
      this.#decide(server, {status: 'online', liveFields: server.isRoom ? undefined : liveFields});
      return;
    }
    server.isSilent = true;
    if (server.askedMs <= this.#cutOffMs[server.family]) return;
    server.failures += attempts;
    if (server.failures >= this.#options.failureThreshold)
      this.#decide(server, {status: 'offline', liveFields: undefined});
  }

  #decide(server: Watched, {status, liveFields}: Omit<Check, 'targetVersion'>): void {
    const latest = this.#unsaved.get(server) ?? server.stored;
    const hasLeft = status === 'offline' && this.#leaving.has(server);
    const saysNothingNew = status === 'offline' || isDeepStrictEqual(latest.liveFields, liveFields);
    if (latest.status === status && saysNothingNew && !hasLeft) return;
    this.#unsaved.set(server, {targetVersion: server.stored.targetVersion, status, liveFields});
  }
}
