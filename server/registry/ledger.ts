import {ADDRESS_BYTES, ASSURED_BYTES, extraBytesOf} from '../model/entry-size.ts';
import type {Posted, StatusPost} from '../model/server.ts';
import {addressCaps, type Caps} from './capacity.ts';
import {type Edit, unitOfGame} from './edit.ts';

export type BudgetSettings = Caps & Record<'maxListKiBPerIP' | 'maxListMiB', number>;

/** The two settings hold for up to this many servers, and grow in proportion with a cap that allows more. */
const USUAL_SERVERS = {perAddress: 64, inAll: 10_000};
/** In this time an address earns the right to change as many bytes as it may hold: by default, 1 KiB a second. */
const REFILL_MS = 256_000;

interface Account {
  /** What the address's entries held beyond `ASSURED_BYTES` each before the edit, once that has been read. */
  extraBytes?: number;
  /** When it will have earned all the changes that it has made. */
  paidUpMs: number;
  isCharged?: boolean;
}

/** What each address holds of the list, and has changed lately. The edit's lock makes both exact across processes. */
export class Ledger {
  readonly #edit: Edit;
  readonly #settings: BudgetSettings;
  /** By site or network. */
  readonly #accounts = new Map<string, Account>();
  /** What each game's entries held beyond `ASSURED_BYTES` each before the edit. */
  readonly #gameBytes = new Map<string | undefined, number>();
  readonly #entryBytes = new Map<string, number>();

  constructor(edit: Edit, settings: BudgetSettings) {
    this.#edit = edit;
    this.#settings = settings;
  }

  /** Reads, in one round trip, whatever the other methods need to know about these servers and do not know yet. */
  async load(servers: Posted[]): Promise<void> {
    const addressesOf = (some: Posted[]): string[] => some.flatMap(({site, network}) => [site, network]);
    const addresses = addressesOf(servers).filter((name) => !this.#accounts.has(name));
    const large = servers.filter(
      (server) => extraBytesOf(server) > 0 && this.#accounts.get(server.network)?.extraBytes === undefined,
    );
    const ids = servers.flatMap(({id, hasSecret}) => (hasSecret && !this.#entryBytes.has(id) ? id : []));
    if (addresses.length + large.length + ids.length === 0) return;
    // MySQL does not accept an empty list, and gives a sum as text.
    const [debts, holdings, entries] = await this.#edit.transaction.readAll<
      [
        {address: string; paidUpMs: number}[],
        {site: string; network: string; bytes: number | string}[],
        {id: string; bytes: number; total: number}[],
      ]
    >(
      ['SELECT address, paidUpMs FROM muster_change_budgets WHERE address IN (?)', ['', ...addresses]],
      [
        `SELECT site, network, SUM(listedBytes - ${ASSURED_BYTES}) AS bytes FROM muster_servers
         WHERE site IN (?) AND listedBytes > ${ASSURED_BYTES} GROUP BY site, network`,
        ['', ...large.map(({site}) => site)],
      ],
      [
        'SELECT id, MAX(listedBytes) AS bytes, COUNT(*) AS total FROM muster_servers WHERE id IN (?) GROUP BY id',
        ['', ...ids],
      ],
    );
    if (!hasClockGoneBack(this.#edit))
      for (const {address, paidUpMs} of debts) this.#accountOf(address).paidUpMs = paidUpMs;
    for (const name of addresses) this.#accountOf(name);
    const held = new Map<string, number>();
    for (const {site, network, bytes} of holdings)
      for (const name of new Set([site, network])) held.set(name, (held.get(name) ?? 0) + Number(bytes));
    for (const name of addressesOf(large)) this.#accountOf(name).extraBytes = held.get(name) ?? 0;
    for (const id of ids) this.#entryBytes.set(id, 0);
    for (const {id, bytes, total} of entries) this.#entryBytes.set(id, bytes + total * ADDRESS_BYTES);
  }

  /** Reads what a post's game holds, but only if the whole list has no room for the post, since that is a scan. */
  async loadGame(post: StatusPost, growth: number): Promise<void> {
    const {game} = post.server;
    if (!post.quota || this.#gameBytes.has(game) || this.hasRoom(post, growth)) return;
    const [summed] = await this.#edit.transaction.read<{bytes: number | string | null}>(
      `SELECT SUM(listedBytes - ${ASSURED_BYTES}) AS bytes FROM muster_servers WHERE game = ? AND listedBytes > ${ASSURED_BYTES}`,
      game ?? '',
    );
    this.#gameBytes.set(game, Number(summed?.bytes ?? 0));
  }

  /** The size of the largest entry that a change to this server can bring into view: its own, or another address's. */
  entryBytesOf({id, listedBytes}: Posted): number {
    return Math.max(listedBytes, this.#entryBytes.get(id) ?? 0);
  }

  /**
   * Whether the address may hold `growth` more extra bytes. Its share shrinks as other addresses fill the list, so
   * those who come first cannot take it all. What an address holds already is never taken away. A game has room in
   * proportion to its places even when other games have filled the list.
   */
  hasRoom(post: StatusPost, growth: number): boolean {
    if (growth <= 0) return true;
    const {maxListMiB, maxServers} = this.#settings;
    const shared =
      maxListMiB * 2 ** 20 * Math.max(1, maxServers / USUAL_SERVERS.inAll) - maxServers * ASSURED_BYTES;
    const {game} = post.server;
    const ofGame = this.#gameBytes.get(game);
    if (this.#fitsInto(shared, this.#edit.state.extraBytes, post, growth)) return true;
    if (!post.quota || ofGame === undefined) return false;
    const taken = ofGame + this.#edit.extraBytesGrowth(unitOfGame(game));
    return this.#fitsInto((shared * post.quota.places) / maxServers, taken, post, growth);
  }

  #fitsInto(shared: number, taken: number, post: StatusPost, growth: number): boolean {
    return this.#budgetsOf(post).every(({address, bytes, servers}) => {
      const held = (this.#accountOf(address).extraBytes ?? 0) + this.#edit.extraBytesGrowth(address);
      const leftByOthers = 1 - Math.max(0, taken - held) / shared;
      return held + growth <= Math.min(bytes - servers * ASSURED_BYTES, shared) * leftByOthers;
    });
  }

  /** How long the address must wait to change `changedBytes`, if it may be `credit` whole budgets ahead of its rate. */
  waitMs(post: StatusPost, changedBytes: number, credit: number): number {
    const waits = this.#afterChange(post, changedBytes).map(([, paidUpMs]) => paidUpMs - credit * REFILL_MS);
    return Math.max(0, Math.max(...waits) - this.#edit.now.nowMs);
  }

  charge(post: StatusPost, changedBytes: number): void {
    if (changedBytes === 0) return;
    for (const [address, paidUpMs] of this.#afterChange(post, changedBytes))
      Object.assign(this.#accountOf(address), {paidUpMs, isCharged: true});
  }

  save(): void {
    const rows = [...this.#accounts]
      .filter(([, {isCharged}]) => isCharged)
      .map(([address, {paidUpMs}]) => [address, paidUpMs]);
    this.#edit.transaction.upsert('muster_change_budgets', ['address'], ['paidUpMs'], rows);
  }

  #afterChange(post: StatusPost, changedBytes: number): [address: string, paidUpMs: number][] {
    return this.#budgetsOf(post).map(({address, bytes}) => [
      address,
      Math.max(this.#accountOf(address).paidUpMs, this.#edit.now.nowMs) +
        Math.ceil((changedBytes / bytes) * REFILL_MS),
    ]);
  }

  #budgetsOf(post: StatusPost): {address: string; bytes: number; servers: number}[] {
    return addressCaps(post, this.#settings).map(([scope, {limit}]) => ({
      address: post.server[scope],
      bytes: this.#settings.maxListKiBPerIP * 1024 * Math.max(1, limit / USUAL_SERVERS.perAddress),
      servers: limit,
    }));
  }

  #accountOf(address: string): Account {
    const account = this.#accounts.get(address) ?? {paidUpMs: 0};
    this.#accounts.set(address, account);
    return account;
  }
}

/** Forgets the addresses that owe nothing. A sweep must call this before it records its own time. */
export function trimLedger(edit: Edit): void {
  const paidUpMs = hasClockGoneBack(edit) ? Number.MAX_SAFE_INTEGER : edit.now.nowMs;
  edit.transaction.write('DELETE FROM muster_change_budgets WHERE paidUpMs < ?', paidUpMs);
}

/** A database failover can set the clock back, which would add the whole step to every debt. So they are all forgiven. */
function hasClockGoneBack({state, now}: Edit): boolean {
  return now.nowMs < state.heardMs;
}
