import type {Site} from './published.ts';

export const GAMES_FILE = 'games.json';
export const GAMES_FOLDER = 'games';
/** A game's name is part of a URL, of a path and of a variable's name. */
export const GAME_NAME_PATTERN = '[a-z0-9][a-z0-9-]{0,31}';

/** One game in `games.json`. */
export interface ListedGame extends Omit<Site, 'TimeoutSeconds'> {
  /** The game's own master is at `games/<Name>`. */
  Name: string;
  /** The values of an entry's `Game` that belong to it. */
  Names: string[];
}

/** `games.json`, in the order of the settings. */
export interface GameIndex {
  Games: ListedGame[];
}

/** Two values of `Game` name the same game if they have the same key. */
export function gameKey(value: string): string {
  return value.trim().normalize().toLowerCase();
}
