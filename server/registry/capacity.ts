import {isOfficial} from '../../publisher/entry.ts';
import type {Edit} from './edit.ts';
import type {ServerRow} from './rows.ts';

export interface Caps {
  maxServers: number;
  maxServersPerIP: number;
  maxServersPerIPv6Site: number;
  maxServersPerHostingIP: number;
}

export interface Cap {
  setting: keyof Caps;
  limit: number;
}

export interface Newcomer
  extends Pick<ServerRow, 'endpoint' | 'site' | 'network' | 'keyHash' | 'markedByPrimary'> {
  isHosting: boolean;
}

/**
 * Holds the caps within one edit, whose lock makes the counts exact across processes. Hidden rows count too, so
 * that they can always return, but give up their place to any newcomer.
 */
export class Capacity {
  readonly #edit: Edit;
  readonly #caps: Caps;
  readonly #expected: Newcomer[];
  /** By site and by network, as they were before the edit. */
  readonly #counts = new Map<string, number>();
  readonly #replaceable = new Map<string, string[]>();

  /** Knowing the `expected` newcomers lets one query count for them all. */
  constructor(edit: Edit, caps: Caps, expected: Newcomer[]) {
    this.#edit = edit;
    this.#caps = caps;
    this.#expected = expected;
  }

  /** Gives the cap that keeps a newcomer out, or nothing once there is room. */
  async makeRoom(newcomer: Newcomer): Promise<Cap | undefined> {
    if (!this.#counts.has(newcomer.site)) await this.#count([newcomer, ...this.#expected]);
    for (const [scope, cap] of this.#addressCaps(newcomer)) {
      if (this.#countNow(newcomer[scope]) < cap.limit) continue;
      if (!(await this.#evictHidden(scope, newcomer))) return cap;
    }
    const {maxServers} = this.#caps;
    if (this.#edit.state.serverCount < maxServers || (await this.#evictOffline())) return undefined;
    return isOfficial(newcomer) ? undefined : {setting: 'maxServers', limit: maxServers};
  }

  #addressCaps({isHosting, site, network}: Newcomer): ['network' | 'site', Cap][] {
    const {maxServersPerIP, maxServersPerIPv6Site, maxServersPerHostingIP} = this.#caps;
    const atLeastPerIP = (setting: keyof Caps, limit: number): Cap => ({
      setting,
      limit: Math.max(limit, maxServersPerIP),
    });
    if (isHosting) return [['network', atLeastPerIP('maxServersPerHostingIP', maxServersPerHostingIP)]];
    const perAddress: ['network', Cap] = ['network', {setting: 'maxServersPerIP', limit: maxServersPerIP}];
    if (site === network) return [perAddress];
    return [perAddress, ['site', atLeastPerIP('maxServersPerIPv6Site', maxServersPerIPv6Site)]];
  }

  async #count(newcomers: Newcomer[]): Promise<void> {
    const sites = [...new Set(newcomers.map(({site}) => site))].filter((site) => !this.#counts.has(site));
    const groups = await this.#edit.transaction.read<{site: string; network: string; total: number}>(
      'SELECT site, network, COUNT(*) AS total FROM muster_servers WHERE site IN (?) GROUP BY site, network',
      sites,
    );
    for (const site of sites) this.#counts.set(site, 0);
    for (const {site, network, total} of groups) {
      this.#counts.set(site, (this.#counts.get(site) ?? 0) + total);
      this.#counts.set(network, total);
    }
  }

  #countNow(name: string): number {
    return (this.#counts.get(name) ?? 0) + this.#edit.growth(name);
  }

  #evictHidden(scope: 'network' | 'site', newcomer: Newcomer): Promise<boolean> {
    const where = `site = ? AND ${scope} = ? AND hiddenMs > 0 ORDER BY hiddenMs`;
    return this.#evict(where, [newcomer.site, newcomer[scope]], (row) => row.hiddenMs > 0);
  }

  #evictOffline(): Promise<boolean> {
    const where = `hiddenMs > 0 OR (status = 'offline' AND keyHash = '' AND markedByPrimary = 0) ORDER BY hiddenMs DESC, seenMs`;
    return this.#evict(
      where,
      [],
      (row) => row.hiddenMs > 0 || (row.status === 'offline' && !isOfficial(row)),
    );
  }

  /** `stillFits` is asked again because this edit may have changed the row. */
  async #evict(where: string, values: string[], stillFits: (row: ServerRow) => boolean): Promise<boolean> {
    const key = values.join();
    let candidates = this.#replaceable.get(key);
    if (!candidates) {
      const sql = `SELECT endpoint FROM muster_servers WHERE ${where} LIMIT ?`;
      const rows = await this.#edit.transaction.read<{endpoint: string}>(
        sql,
        ...values,
        this.#expected.length + 8,
      );
      candidates = rows.map(({endpoint}) => endpoint);
      this.#replaceable.set(key, candidates);
      await this.#edit.load(candidates);
    }
    const victim = candidates
      .map((endpoint) => this.#edit.get(endpoint))
      .find((row) => row && stillFits(row));
    if (victim) this.#edit.remove(victim.endpoint);
    return victim !== undefined;
  }
}
