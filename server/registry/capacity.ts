import {givesWay} from '../model/lifecycle.ts';
import {isOfficial, type StatusPost} from '../model/server.ts';
import type {Edit} from './edit.ts';
import {IS_HIDDEN, IS_UNOFFICIAL_AND_OFFLINE} from './rows.ts';

export type Caps = Record<
  'maxServers' | 'maxServersPerIP' | 'maxServersPerIPv6Site' | 'maxServersPerHostingIP',
  number
>;

export interface Cap {
  setting: keyof Caps;
  limit: number;
}

/**
 * Enforces the caps within one edit, whose lock makes the counts exact across processes. Hidden servers count too,
 * so that there is always room for them to return.
 */
export class Capacity {
  readonly #edit: Edit;
  readonly #caps: Caps;
  readonly #newcomers: StatusPost[];
  /** The servers of each site and network, as they were before the edit. */
  readonly #counts = new Map<string, number>();
  readonly #candidates = new Map<string, string[]>();

  /** Knowing all the edit's `newcomers` lets one query count for them all. */
  constructor(edit: Edit, caps: Caps, newcomers: StatusPost[]) {
    this.#edit = edit;
    this.#caps = caps;
    this.#newcomers = newcomers;
  }

  /** Gives the cap that keeps a newcomer out, or nothing once there is room. */
  async makeRoom(newcomer: StatusPost): Promise<Cap | undefined> {
    const {server} = newcomer;
    if (!this.#counts.has(server.site)) await this.#count([newcomer, ...this.#newcomers]);
    for (const [scope, cap] of this.#addressCaps(newcomer)) {
      const name = server[scope];
      if ((this.#counts.get(name) ?? 0) + this.#edit.growth(name) < cap.limit) continue;
      const condition = `site = ? AND ${scope} = ? AND ${IS_HIDDEN} ORDER BY hiddenMs`;
      if (!(await this.#evict('address', condition, server.site, name))) return cap;
    }
    const {maxServers} = this.#caps;
    if (this.#edit.state.serverCount < maxServers) return undefined;
    const condition = `${IS_HIDDEN} OR (${IS_UNOFFICIAL_AND_OFFLINE}) ORDER BY hiddenMs DESC, postedMs`;
    if ((await this.#evict('list', condition)) || isOfficial(server)) return undefined;
    return {setting: 'maxServers', limit: maxServers};
  }

  #addressCaps({isHosting, server}: StatusPost): ['network' | 'site', Cap][] {
    const cap = (setting: keyof Caps): Cap => ({
      setting,
      limit: Math.max(this.#caps[setting], this.#caps.maxServersPerIP),
    });
    if (isHosting) return [['network', cap('maxServersPerHostingIP')]];
    const perAddress: ['network', Cap] = ['network', cap('maxServersPerIP')];
    return server.site === server.network
      ? [perAddress]
      : [perAddress, ['site', cap('maxServersPerIPv6Site')]];
  }

  async #count(newcomers: StatusPost[]): Promise<void> {
    const sites = [...new Set(newcomers.map(({server}) => server.site))].filter(
      (site) => !this.#counts.has(site),
    );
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

  /** Removes the first server that meets the SQL condition and gives way. Gives whether there was one. */
  async #evict(full: 'address' | 'list', condition: string, ...values: string[]): Promise<boolean> {
    const endpoints =
      this.#candidates.get(values.join()) ??
      (await this.#edit.load(`${condition} LIMIT ?`, ...values, this.#newcomers.length + 8));
    this.#candidates.set(values.join(), endpoints);
    const evicted = endpoints
      .map((endpoint) => this.#edit.get(endpoint))
      .find((one) => one && givesWay(one, full));
    if (evicted) this.#edit.set(evicted.endpoint, undefined);
    return evicted !== undefined;
  }
}
