import {WINDOW_SECONDS} from './changes.ts';
import {GAME_FOLDER_PATTERN, GAMES_FILE} from './games.ts';
import {SERVER_ID_PATTERN} from './list.ts';

// Each name is both a path in the publisher's directory and a URL below the master's.
export const LIST_FILE = 'list.json';
export const HISTORY_FILE = 'history.json';
export const SITE_FILE = 'site.json';
export const PAGE_FILE = 'index.html';
export const CHANGES_FOLDER = 'changes';
export const DETAILS_FOLDER = 'servers';

export function changeFile(windowSeconds: number): string {
  return `${CHANGES_FOLDER}/${windowSeconds}.json`;
}

/** A 0.1.0 master can publish several times what was posted, because it writes a number such as 1e20 in full. */
export const MAX_DETAILS_FILE_BYTES = 256 * 1024;

export function detailsFile(id: string): string {
  return `${DETAILS_FOLDER}/${id}.json`;
}

/** The web page's files, as the build leaves them in `dist/public`. */
export const PAGE_FILES = [PAGE_FILE, 'app.js', 'app.css', 'embed.js', 'favicon.svg'];

/** Matches the files that nginx and the API may serve, which keeps the publisher's temporary files private. */
export function servedFilesPattern(): string {
  const names = [LIST_FILE, HISTORY_FILE, SITE_FILE, ...PAGE_FILES, ...WINDOW_SECONDS.map(changeFile)];
  const ofEachGame = `(?:${GAME_FOLDER_PATTERN})?(?:${names.join('|')})`;
  return [ofEachGame, GAMES_FILE, detailsFile(SERVER_ID_PATTERN)].join('|').replaceAll('.', '[.]');
}

/** `site.json`: the settings of the web page. */
export interface Site {
  Title: string;
  /** The Join link's template, such as `steam://connect/{address}`, or empty for none. */
  JoinUrl: string;
  /** The schemes, in lower case, with which a server's own `JoinUrl` is linked. */
  JoinSchemes: string[];
  /** How long a timed heartbeat lists a server. */
  TimeoutSeconds: number;
  /** On a game's page: the `Game` of its servers. */
  Game?: string;
}

/** The highest counts during one interval. Only online servers are counted. */
export type Sample = [unixSeconds: number, players: number, servers: number];

/** `history.json`, oldest first. Intervals in which no publisher ran have no sample. */
export interface History {
  GeneratedAt: string;
  /** A sample for every five minutes. */
  Day: Sample[];
  /** A sample for every hour. */
  Week: Sample[];
}
