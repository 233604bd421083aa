import {messageOf, MusterError} from '../../common/errors.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import type {ListedAddress, ListEntry} from '../../protocol/list.ts';
import {detailsFile} from '../../protocol/published.ts';
import {Refusal} from '../../protocol/reply.ts';
import {serverId} from '../../protocol/server-id.ts';
import {download} from '../../sdk/list/download.ts';
import {ListFollower} from '../../sdk/list/list-follower.ts';
import type {Known} from '../intake/admission.ts';
import type {Intake} from '../intake/intake.ts';
import {afterPrimaryKeptIt, afterPrimaryLacksIt, outranksCopy} from '../model/lifecycle.ts';
import {isListed, type Server} from '../model/server.ts';
import type {Registry} from '../registry/registry.ts';
import {heartbeatOfCopy} from './copy.ts';

/** Copies are made in groups of this many, which also bounds how many `Details` are fetched at a time. */
const COPIES_AT_ONCE = 100;

interface Wanted {
  entry: ListEntry;
  address: ListedAddress;
  isOfficial: boolean;
  epoch: string;
}

/** Keeps a second-tier master's copies in step with the primary's list. */
export class Mirror {
  readonly #primary: string;
  readonly #timeoutMs: number;
  readonly #intake: Intake;
  readonly #registry: Registry;
  readonly #follower: ListFollower;
  /** The entries that are copied already. The follower makes a new object whenever an entry changes. */
  readonly #copied = new WeakSet<ListEntry>();
  #refused = new WeakSet<ListedAddress>();
  #renewedMs = -Infinity;

  constructor(primary: string, timeoutMs: number, intake: Intake, registry: Registry) {
    this.#primary = primary;
    this.#timeoutMs = timeoutMs;
    this.#intake = intake;
    this.#registry = registry;
    this.#follower = new ListFollower(primary, {maxBytes: 256 * 2 ** 20});
  }

  async sync(signal: AbortSignal): Promise<void> {
    const {epoch, wanted} = await this.#readPrimary(signal);
    const servers = await this.#registry.servers('1');
    const fromPrimary = servers.filter((server) => server.lifetime === 'copy' || server.isOfficialOnPrimary);
    const lacking = fromPrimary.filter(
      (server) => !wanted.has(server.endpoint) && afterPrimaryLacksIt(server, epoch) !== server,
    );
    await this.#registry.change(lacking, (server) => afterPrimaryLacksIt(server, epoch));

    if (performance.now() - this.#renewedMs > this.#timeoutMs / 3) {
      const kept = fromPrimary.filter(({endpoint}) => wanted.has(endpoint));
      await this.#registry.change(kept, afterPrimaryKeptIt);
      this.#renewedMs = performance.now();
      // Refused copies are tried again, since a ban may have ended or a place may have come free.
      this.#refused = new WeakSet();
    }
    const stored = new Map(servers.map((server) => [server.endpoint, server]));
    const due = [...wanted].filter(([endpoint, server]) => !this.#isUpToDate(server, stored.get(endpoint)));
    for (let start = 0; start < due.length; start += COPIES_AT_ONCE) {
      signal.throwIfAborted();
      const group = due.slice(start, start + COPIES_AT_ONCE);
      await Promise.all(group.map(([endpoint, server]) => this.#copy(server, stored.get(endpoint), signal)));
    }
    for (const [, {entry}] of due) this.#copied.add(entry);
  }

  async #readPrimary(signal: AbortSignal): Promise<{epoch: string; wanted: Map<string, Wanted>}> {
    const list = await this.#follower.refresh({signal}).catch((cause: unknown) => {
      throw new MusterError('primary', `cannot read the list of ${this.#primary}: ${messageOf(cause)}`, {
        cause,
      });
    });
    if (list.ageSeconds > Math.max(60, this.#timeoutMs / 1000)) {
      throw new MusterError('primary', `the list of ${this.#primary} is ${list.ageSeconds} s old`);
    }
    const epoch = list.header.Epoch;
    const wanted = new Map<string, Wanted>();
    for (const entry of list.servers) {
      for (const address of entry.Addresses ?? [entry]) {
        if (normalizeIP(address.IP) !== address.IP) continue;
        // The entry's own IsOfficial speaks only for the address that it shows.
        const isShown = address.IP === entry.IP && address.Port === entry.Port;
        const isOfficial = (isShown ? entry : address).IsOfficial === true;
        wanted.set(formatEndpoint(address.IP, address.Port), {entry, address, isOfficial, epoch});
      }
    }
    return {epoch, wanted};
  }

  #isUpToDate({entry, address, isOfficial, epoch}: Wanted, stored: Server | undefined): boolean {
    if (this.#refused.has(address)) return true;
    if (stored && outranksCopy(stored))
      return stored.isOfficialOnPrimary === (isOfficial && stored.id === entry.ID);
    return (
      isListed(stored) &&
      this.#copied.has(entry) &&
      stored.primaryEpoch === epoch &&
      stored.detailsRevision === entry.DetailsRevision
    );
  }

  async #copy(
    {entry, address, isOfficial, epoch}: Wanted,
    stored: Server | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const {ID: id, DetailsRevision: detailsRevision} = entry;
    const hasDetails = detailsRevision === undefined || detailsRevision === stored?.detailsRevision;
    const details = hasDetails ? undefined : await this.#fetchDetails(id, signal);
    const known: Known = {
      id,
      hasSecret: id !== serverId(formatEndpoint(address.IP, address.Port)),
      isOfficialOnPrimary: isOfficial,
      primaryEpoch: epoch,
      lifetime: 'copy',
      listing: {QueryProtocol: entry.QueryProtocol},
    };
    if (hasDetails) known.detailsRevision = detailsRevision;
    try {
      await this.#intake.take(
        this.#intake.sender(address.IP),
        heartbeatOfCopy(entry, address, details),
        known,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#refused.add(address);
      if (stored)
        await this.#registry.change([stored], (server) => (server.lifetime === 'copy' ? undefined : server));
    }
  }

  /** Gives nothing if the download fails: the server is listed without its details, and the next sync tries again. */
  async #fetchDetails(id: string, signal: AbortSignal): Promise<unknown> {
    const options = {signal, maxBytes: MAX_HEARTBEAT_BYTES};
    return download(`${this.#primary}/${detailsFile(id)}`, options).then(
      ({json}) => json,
      () => undefined,
    );
  }
}
