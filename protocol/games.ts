import type {Site} from './published.ts';

// Each name is both a path in the publisher's directory and a URL below the master's.
export const GAMES_FILE = 'games.json';
export const GAMES_FOLDER = 'games';
/** A game's name is part of a URL, of a path and of a variable's name. */
export const GAME_NAME_PATTERN = '[a-z0-9][a-z0-9-]{0,31}';
/** Matches what `gameFolder` gives. */
export const GAME_FOLDER_PATTERN = `${GAMES_FOLDER}/${GAME_NAME_PATTERN}/`;

/** One game in `games.json`. */
export interface ListedGame extends Pick<Site, 'Title' | 'JoinUrl' | 'JoinSchemes'> {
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

/** What the names of a game's files start with. The root's files have no game. */
export function gameFolder(game: string | undefined): string {
  return game === undefined ? '' : `${GAMES_FOLDER}/${game}/`;
}

/** The URL of a game on a master, or the master's own if there is no game. */
export function gameUrl(master: string, game: string | undefined): string {
  return game === undefined ? master : `${master}/${GAMES_FOLDER}/${game}`;
}
