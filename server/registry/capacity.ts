import type {ExpiringSet} from '../../common/expiring-set.ts';
import {givesWay} from '../model/lifecycle.ts';
import {isOfficial, type Server, type StatusPost} from '../model/server.ts';
import {type Edit, unitOfGame} from './edit.ts';
import {MAY_GIVE_WAY} from './rows.ts';

export type Caps = Record<
  'maxServers' | 'maxServersPerIP' | 'maxServersPerIPv6Site' | 'maxServersPerHostingIP',
  number
>;

export interface Cap {
  setting: keyof Caps;
  limit: number;
  /** The game whose section has the setting, if it is not in `[SERVER]`. */
  game?: string | undefined;
}

/**
 * Enforces the caps within one edit, whose lock makes the counts exact across processes. Hidden servers count too,
 * so that there is always room for them to return.
 */
export class Capacity {
  readonly #edit: Edit;
  readonly #caps: Caps;
  readonly #evicted: ExpiringSet;
  #newcomers: StatusPost[] = [];
  /** The servers of each site, network and game, as they were before the edit. */
  readonly #counts = new Map<string, number>();
  readonly #candidates = new Map<string, string[]>();

  /** `evicted` remembers, from edit to edit, the endpoints that had to give way because they were offline. */
  constructor(edit: Edit, caps: Caps, evicted: ExpiringSet) {
    this.#edit = edit;
    this.#caps = caps;
    this.#evicted = evicted;
  }

  /** Knowing all the edit's newcomers lets one query count for them all. */
  expect(newcomers: StatusPost[]): void {
    this.#newcomers = newcomers;
  }

  /** Gives the cap that keeps a post out, or nothing once there is room. `current` is the server that it replaces. */
  async makeRoom(post: StatusPost, current: Server | undefined): Promise<Cap | undefined> {
    if (!current) return (await this.#makeRoomAtAddress(post)) ?? this.#makeRoomInList(post);
    return current.game === post.server.game ? undefined : this.#makeRoomInList(post);
  }

  async #makeRoomAtAddress(newcomer: StatusPost): Promise<Cap | undefined> {
    const {server} = newcomer;
    if (!this.#counts.has(server.site)) await this.#count([newcomer, ...this.#newcomers]);
    for (const [scope, cap] of addressCaps(newcomer, this.#caps)) {
      const name = server[scope];
      if ((this.#counts.get(name) ?? 0) + this.#edit.growth(name) < cap.limit) continue;
      if (!(await this.#evictFor(server.endpoint, `site = ? AND ${scope} = ?`, server.site, name)))
        return cap;
    }
    return undefined;
  }

  /** A game's own places are there even in a full list, and its servers displace only each other. */
  async #makeRoomInList({server, quota}: StatusPost): Promise<Cap | undefined> {
    const {maxServers} = this.#caps;
    const {endpoint, game} = server;
    const others = this.#edit.state.serverCount - (this.#edit.get(endpoint) ? 1 : 0);
    if (!quota?.isLimit && others < maxServers) return undefined;
    if (quota && (await this.#serversOfGame(game)) < quota.places) return undefined;
    if ((await this.#evictFor(endpoint, 'game = ?', game ?? '')) || isOfficial(server)) return undefined;
    return {setting: 'maxServers', ...(quota?.isLimit ? {limit: quota.places, game} : {limit: maxServers})};
  }

  async #serversOfGame(game: string | undefined): Promise<number> {
    const unit = unitOfGame(game);
    if (!this.#counts.has(unit)) {
      const sql = 'SELECT COUNT(*) AS total FROM muster_servers WHERE game = ?';
      const [counted] = await this.#edit.transaction.read<{total: number}>(sql, game ?? '');
      this.#counts.set(unit, counted?.total ?? 0);
    }
    return (this.#counts.get(unit) ?? 0) + this.#edit.growth(unit);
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

  /** Removes one server that meets the SQL condition and gives way. Gives whether there was one. */
  async #evictFor(newcomer: string, condition: string, ...values: string[]): Promise<boolean> {
    const search = `${condition} AND ${MAY_GIVE_WAY} ORDER BY hiddenMs DESC, postedMs LIMIT ?`;
    const endpoints =
      this.#candidates.get(values.join()) ??
      (await this.#edit.load(search, ...values, this.#newcomers.length + 8));
    this.#candidates.set(values.join(), endpoints);
    // Offline servers that keep posting would otherwise evict each other in turn, and each come back as pending.
    const mayEvictListed = !this.#evicted.has(newcomer);
    const evicted = endpoints
      .map((endpoint) => this.#edit.get(endpoint))
      .find((one) => one && givesWay(one, this.#edit.now) && (mayEvictListed || one.hiddenMs !== undefined));
    if (!evicted) return false;
    if (evicted.check.status === 'offline') this.#evicted.add(evicted.endpoint);
    this.#edit.set(evicted.endpoint, undefined);
    this.#edit.explain(evicted.endpoint, 'displaced');
    return true;
  }
}

/** The caps that hold for a post's address, each with the unit that it counts. */
export function addressCaps({isHosting, server}: StatusPost, caps: Caps): ['network' | 'site', Cap][] {
  const cap = (setting: keyof Caps): Cap => ({setting, limit: Math.max(caps[setting], caps.maxServersPerIP)});
  if (isHosting) return [['network', cap('maxServersPerHostingIP')]];
  const perAddress: ['network', Cap] = ['network', cap('maxServersPerIP')];
  return server.site === server.network ? [perAddress] : [perAddress, ['site', cap('maxServersPerIPv6Site')]];
}
