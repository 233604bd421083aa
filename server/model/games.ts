import {gameKey} from '../../protocol/games.ts';
import type {Game, Settings} from '../settings/definitions.ts';

/** The games that have a section in the settings. */
export class Games {
  readonly all: readonly Game[];
  readonly #byKey: Map<string, Game>;

  constructor({games}: Pick<Settings, 'games'>) {
    this.all = games;
    this.#byKey = new Map(games.flatMap((game) => game.names.map((name) => [gameKey(name), game])));
  }

  /** The game that a heartbeat's or an entry's `Game` belongs to. */
  of(value: string | undefined): Game | undefined {
    return this.#byKey.get(gameKey(value ?? ''));
  }

  /** The game whose section, and whose URL, has this name. */
  named(name: string): Game | undefined {
    return this.all.find((game) => game.name === name);
  }
}
