import {gameKey} from '../../protocol/games.ts';
import type {Game, Settings} from '../settings/definitions.ts';
import {isOfficial, type Posted, type Quota} from './server.ts';

type GameSettings = Pick<Settings, 'games'> & {server: Pick<Settings['server'], 'otherGames' | 'maxServers'>};

/** The games that have a section in the settings, and their rules. */
export class Games {
  readonly all: readonly Game[];
  readonly #settings: GameSettings['server'];
  readonly #byKey: Map<string, Game>;

  constructor({games, server}: GameSettings) {
    this.all = games;
    this.#settings = server;
    this.#byKey = new Map(games.flatMap((game) => game.names.map((name) => [gameKey(name), game])));
  }

  /** The game that a heartbeat's or an entry's `Game` belongs to. */
  of(value: string | undefined): Game | undefined {
    return this.#byKey.get(gameKey(value ?? ''));
  }

  /** The game whose section, and whose URL, has this name. */
  named(name: string | undefined): Game | undefined {
    return this.all.find((game) => game.name === name);
  }

  /** The games whose heartbeats a web page may post. */
  ofOrigin(origin: string): Game[] {
    return this.all.filter(({origins}) => origins.includes(origin));
  }

  /** The setting that keeps a server off the list, if one does. None holds for a server that the operator tracks. */
  brokenRule(server: Posted): 'otherGames' | 'protocols' | 'keyRequired' | undefined {
    const {lifetime, listing} = server;
    if (lifetime === 'tracked') return undefined;
    const game = this.of(listing.Game);
    if (!game) return this.#settings.otherGames || lifetime === 'copy' ? undefined : 'otherGames';
    const {protocols, keyRequired} = game;
    if (protocols.length > 0 && !protocols.some((name) => name === listing.QueryProtocol)) return 'protocols';
    return keyRequired && !isOfficial(server) ? 'keyRequired' : undefined;
  }

  /** The games with no section count as one. With no sections at all, there is nothing to share out. */
  quotaOf(game: Game | undefined): Quota | undefined {
    if (this.all.length === 0) return undefined;
    const equalShare = Math.ceil(this.#settings.maxServers / (this.all.length + 1));
    return {places: game?.maxServers ?? equalShare, isLimit: Boolean(game?.maxServers)};
  }
}
