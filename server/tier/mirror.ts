import {messageOf, MusterError} from '../../common/errors.ts';
import type {ListEntry} from '../../protocol/list.ts';
import {detailsFile, MAX_DETAILS_FILE_BYTES} from '../../protocol/published.ts';
import {Refusal} from '../../protocol/reply.ts';
import {download} from '../../sdk/list/download.ts';
import {ListFollower} from '../../sdk/list/list-follower.ts';
import type {Intake} from '../intake/intake.ts';
import {afterPrimaryKeptIt, afterPrimaryLacksIt, outranksCopy} from '../model/lifecycle.ts';
import {revisionOf} from '../model/revision.ts';
import {isListed, type Server} from '../model/server.ts';
import type {Registry} from '../registry/registry.ts';
import {heartbeatOfCopy, knownOfCopy, type Original, originalsOf} from './copy.ts';

/** Copies are made in groups of this many, which also bounds how many `Details` are fetched at a time. */
const COPIES_AT_ONCE = 100;

/** Keeps a second-tier master's copies in step with the primary's list. */
export class Mirror {
  readonly #primary: string;
  readonly #timeoutMs: number;
  readonly #intake: Intake;
  readonly #registry: Registry;
  readonly #follower: ListFollower;
  /** The entries that are copied already. The follower makes a new object whenever an entry changes. */
  readonly #copied = new WeakSet<ListEntry>();
  /** For each endpoint whose copy was refused, the entry as it was then. */
  readonly #refused = new Map<string, ListEntry>();
  #renewedMs = -Infinity;

  constructor(primary: string, timeoutMs: number, intake: Intake, registry: Registry) {
    this.#primary = primary;
    this.#timeoutMs = timeoutMs;
    this.#intake = intake;
    this.#registry = registry;
    this.#follower = new ListFollower(primary, {maxBytes: 256 * 2 ** 20});
  }

  async sync(signal: AbortSignal): Promise<void> {
    const {epoch, entries} = await this.#readPrimary(signal);
    const servers = await this.#registry.servers('1');
    const posting = Map.groupBy(servers.filter(outranksCopy), ({id}) => id);
    const originals = entries.flatMap((entry) => originalsOf(entry, posting.get(entry.ID)));
    const wanted = new Map(originals.map((one) => [one.endpoint, one]));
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
      this.#refused.clear();
    }
    const stored = new Map(servers.map((server) => [server.endpoint, server]));
    const due = [...wanted.values()].filter((one) => !this.#isUpToDate(one, stored.get(one.endpoint), epoch));
    for (let start = 0; start < due.length; start += COPIES_AT_ONCE) {
      signal.throwIfAborted();
      const group = due.slice(start, start + COPIES_AT_ONCE);
      await Promise.all(group.map((one) => this.#copy(one, stored.get(one.endpoint), epoch, signal)));
    }
    for (const {entry} of due) this.#copied.add(entry);
  }

  async #readPrimary(signal: AbortSignal): Promise<{epoch: string; entries: readonly ListEntry[]}> {
    const list = await this.#follower.refresh({signal}).catch((cause: unknown) => {
      throw new MusterError('primary', `cannot read the list of ${this.#primary}: ${messageOf(cause)}`, {
        cause,
      });
    });
    if (list.ageSeconds > Math.max(60, this.#timeoutMs / 1000)) {
      throw new MusterError('primary', `the list of ${this.#primary} is ${list.ageSeconds} s old`);
    }
    return {epoch: list.header.Epoch, entries: list.servers};
  }

  #isUpToDate({endpoint, entry, isOfficial}: Original, stored: Server | undefined, epoch: string): boolean {
    if (this.#refused.get(endpoint) === entry) return true;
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
    original: Original,
    stored: Server | undefined,
    epoch: string,
    signal: AbortSignal,
  ): Promise<void> {
    const {entry, address} = original;
    const hasDetails =
      entry.DetailsRevision === undefined || entry.DetailsRevision === stored?.detailsRevision;
    const details = hasDetails ? undefined : await this.#fetchDetails(entry.ID, signal);
    const known = knownOfCopy(original, epoch);
    if (hasDetails) known.detailsRevision = entry.DetailsRevision;
    // Mending may alter the details, and they would be fetched for ever if their revision changed with that.
    else if (details !== undefined) known.detailsRevision = revisionOf(JSON.stringify(details));
    try {
      await this.#intake.takeStatus(
        address && this.#intake.sender(address.IP),
        heartbeatOfCopy(original, details),
        known,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#refused.set(original.endpoint, entry);
      if (stored)
        await this.#registry.change(
          [stored],
          (server) => (server.lifetime === 'copy' ? undefined : server),
          error.code === 'banned' ? 'banned' : 'not_allowed',
        );
    }
  }

  /** Gives nothing if the download fails: the server is listed without its details, and the next sync tries again. */
  async #fetchDetails(id: string, signal: AbortSignal): Promise<unknown> {
    const options = {signal, maxBytes: MAX_DETAILS_FILE_BYTES};
    return download(`${this.#primary}/${detailsFile(id)}`, options).then(
      ({json}) => json,
      () => undefined,
    );
  }
}
