import {messageOf, MusterError} from '../../common/errors.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import type {ListedAddress, ListEntry} from '../../protocol/list.ts';
import {detailsFile} from '../../protocol/published.ts';
import {download} from '../../sdk/list/download.ts';
import {ListFollower} from '../../sdk/list/list-follower.ts';
import type {Admission} from '../access/admission.ts';
import type {Registry, RowSummary} from '../registry/registry.ts';
import {admitCopy} from './copy.ts';

/** Also the most `Details` that are fetched at a time. */
const COPIES_AT_ONCE = 100;

interface Wanted {
  entry: ListEntry;
  address: ListedAddress;
}

/** Keeps a second-tier master's copies in step with the primary's list. */
export class Mirror {
  readonly #primary: string;
  readonly #timeoutMs: number;
  readonly #admission: Admission;
  readonly #registry: Registry;
  readonly #follower: ListFollower;
  /** The follower keeps an entry's object for as long as the entry is the same. */
  readonly #copied = new WeakSet<ListEntry>();
  #refused = new WeakSet<ListedAddress>();
  #renewedMs = -Infinity;

  constructor(primary: string, timeoutMs: number, admission: Admission, registry: Registry) {
    this.#primary = primary;
    this.#timeoutMs = timeoutMs;
    this.#admission = admission;
    this.#registry = registry;
    this.#follower = new ListFollower(primary, {maxBytes: 256 * 2 ** 20});
  }

  async sync(signal: AbortSignal): Promise<void> {
    const wanted = await this.#readPrimary(signal);
    const rows = new Map((await this.#registry.summaries()).map((row) => [row.endpoint, row]));
    const unlisted = [...rows.values()].filter(
      (row) => !wanted.has(row.endpoint) && (row.lifetime === 'copy' || row.markedByPrimary),
    );
    await inGroups(unlisted, signal, ({endpoint}) => this.#registry.post({endpoint, removal: 'unlisted'}));

    if (performance.now() - this.#renewedMs > this.#timeoutMs / 3) {
      await this.#registry.renewCopies([...rows.values()].filter(({lifetime}) => lifetime === 'copy'));
      this.#renewedMs = performance.now();
      // A ban may have ended, or a place come free.
      this.#refused = new WeakSet();
    }
    const due = [...wanted].filter(([endpoint, server]) => !this.#isSettled(server, rows.get(endpoint)));
    await inGroups(due, signal, ([endpoint, server]) => this.#copy(server, rows.get(endpoint), signal));
    for (const [, {entry}] of due) this.#copied.add(entry);
  }

  async #readPrimary(signal: AbortSignal): Promise<Map<string, Wanted>> {
    const list = await this.#follower.refresh({signal}).catch((cause: unknown) => {
      throw new MusterError('primary', `cannot read the list of ${this.#primary}: ${messageOf(cause)}`, {
        cause,
      });
    });
    if (list.ageSeconds > Math.max(60, this.#timeoutMs / 1000)) {
      throw new MusterError('primary', `the list of ${this.#primary} is ${list.ageSeconds} s old`);
    }
    const wanted = new Map<string, Wanted>();
    for (const entry of list.servers) {
      for (const address of entry.Addresses ?? [entry]) {
        if (normalizeIP(address.IP) === address.IP)
          wanted.set(formatEndpoint(address.IP, address.Port), {entry, address});
      }
    }
    return wanted;
  }

  #isSettled({entry, address}: Wanted, row: RowSummary | undefined): boolean {
    if (this.#refused.has(address) || row?.lifetime === 'stopped') return true;
    if (!row || row.hiddenMs > 0) return false;
    if (row.lifetime !== 'copy')
      return row.markedByPrimary === Number(entry.IsOfficial && row.id === entry.ID);
    return this.#copied.has(entry) && row.detailsRevision === (entry.DetailsRevision ?? 0);
  }

  async #copy({entry, address}: Wanted, row: RowSummary | undefined, signal: AbortSignal): Promise<void> {
    const revision = entry.DetailsRevision ?? 0;
    const hasDetails = revision === (row?.detailsRevision ?? 0);
    const details = hasDetails || revision === 0 ? undefined : await this.#fetchDetails(entry.ID, signal);
    const post = admitCopy(this.#admission, entry, address, details);
    const outcome =
      post && (await this.#registry.post(hasDetails ? {...post, detailsRevision: revision} : post));
    if (outcome?.kind === 'listed') return;
    this.#refused.add(address);
    if (row?.lifetime === 'copy') await this.#registry.post({endpoint: row.endpoint, removal: 'unlisted'});
  }

  /** A server is worth listing without them, and the next round asks again. */
  async #fetchDetails(id: string, signal: AbortSignal): Promise<unknown> {
    const options = {signal, maxBytes: MAX_HEARTBEAT_BYTES};
    return download(`${this.#primary}/${detailsFile(id)}`, options).then(
      ({json}) => json,
      () => undefined,
    );
  }
}

async function inGroups<Item>(
  items: Item[],
  signal: AbortSignal,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  for (let start = 0; start < items.length; start += COPIES_AT_ONCE) {
    signal.throwIfAborted();
    await Promise.all(items.slice(start, start + COPIES_AT_ONCE).map(work));
  }
}
