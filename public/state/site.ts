import {isObject} from '../../common/is-object.ts';
import {gameKey, GAMES_FILE, type ListedGame} from '../../protocol/games.ts';
import {joinLink} from '../../protocol/join-link.ts';
import {type Site, SITE_FILE} from '../../protocol/published.ts';
import type {ListEntry} from '../../sdk/list/index.ts';
import {usePublished} from './published-files.ts';

/** Leads from a game's page to the root page. */
export const PATH_TO_ROOT = '../../';

/** The operator's settings for this page. */
export interface PageSite extends Site {
  /** The games that have pages of their own. On such a page, `Game` is set. */
  Games: ListedGame[];
}

/** Undefined until the files have arrived or failed to, so that no default title or wrong link flashes by. */
export function useSite(master: string): PageSite | undefined {
  const file = usePublished(`${master}/${SITE_FILE}`);
  const index = usePublished(file && new URL(GAMES_FILE, `${master}/${file.Game ? PATH_TO_ROOT : ''}`).href);
  if (!file || !index) return undefined;
  return {
    ...readPage(file),
    Game: textOf(file.Game) || undefined,
    TimeoutSeconds: Number(file.TimeoutSeconds) || 60,
    Games: [index?.Games]
      .flat()
      .filter(isObject)
      .map((game) => ({...readPage(game), Name: textOf(game.Name), Names: textsOf(game.Names)})),
  };
}

/** A game's own settings decide its servers' Join links on every page. */
export function joinLinkOn(site: PageSite, server: ListEntry): string | undefined {
  return joinLink(server, gameOf(site, server) ?? site);
}

/** A game's page meets other games' servers too, since all pages of a master share the visitor's favourites. */
export function isOfOtherGame(site: PageSite | undefined, server: ListEntry): boolean {
  return site?.Game !== undefined && gameOf(site, server) !== gameOf(site, site);
}

function gameOf({Games}: PageSite, {Game = ''}: {Game?: string}): ListedGame | undefined {
  return Games.find(({Names}) => Names.map(gameKey).includes(gameKey(Game)));
}

function readPage(file: Record<string, unknown>): Pick<Site, 'Title' | 'JoinUrl' | 'JoinSchemes'> {
  return {
    Title: textOf(file.Title) || 'Server browser',
    JoinUrl: textOf(file.JoinUrl),
    JoinSchemes: textsOf(file.JoinSchemes),
  };
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.map(textOf) : [];
}
