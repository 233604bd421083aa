import type {Game} from '../settings/definitions.ts';

/** The games whose servers and clients may state only a protocol number. */
const NAMELESS_GAMES = ['Quake3Arena', 'wolfmp', 'et'];

export interface WireGame {
  game: Game;
  /** The game's name in datagrams. */
  name: string;
  protocol: number;
}

/** Finds the `[GAME name]` section that a datagram's name and protocol number stand for. */
export class WireGames {
  readonly #byProtocol: Map<number, WireGame[]>;

  constructor(games: readonly Game[]) {
    const all = games.flatMap((game) =>
      game.quake3.flatMap(({name, protocols}) => protocols.map((protocol) => ({game, name, protocol}))),
    );
    this.#byProtocol = Map.groupBy(all, ({protocol}) => protocol);
  }

  /** Without a name, the number decides: for a game that is known to send none, or else for the first that has it. */
  find(name: string | undefined, protocol: number): WireGame | undefined {
    const candidates = this.#byProtocol.get(protocol) ?? [];
    if (name !== undefined) return candidates.find((one) => one.name === name);
    return candidates.find((one) => NAMELESS_GAMES.includes(one.name)) ?? candidates[0];
  }
}
