import {gameKey} from '../../protocol/games.ts';
import {quote} from '../../protocol/text.ts';
import {badSetting} from './bad-setting.ts';
import type {Game, GameSection, Settings} from './definitions.ts';

/** Fills in what a `[GAME name]` section leaves empty. */
export function completeGame(name: string, section: GameSection, web: Settings['web']): Game {
  const [first = name, ...others] = section.names;
  return {
    ...section,
    name,
    names: [first, ...others],
    title: section.title ?? first,
    joinUrl: section.joinUrl ?? web.joinUrl,
    joinSchemes: section.joinSchemes.length > 0 ? section.joinSchemes : web.joinSchemes,
  };
}

export function checkGames({games, server, quake3: {listen}}: Settings): void {
  if (listen && games.every(({quake3}) => quake3.length === 0))
    throw badSetting(
      '[QUAKE3] listen is set, but no [GAME name] section has a quake3 key, so nothing could use it',
    );
  if (!server.otherGames && games.length === 0)
    throw badSetting(
      '[SERVER] otherGames is false and there is no [GAME name] section, so nothing could be listed',
    );
  refuseShared(games, 'names', ({names}) => names.map(gameKey));
  refuseShared(games, 'quake3', ({quake3}) =>
    quake3.flatMap(({name, protocols}) => protocols.map((number) => `${name} ${number}`)),
  );
  for (const {name, quake3, protocols, keyRequired} of games) {
    // Clients take a URL that ends in /list or /heartbeat for that of the master above it.
    if (name === 'list' || name === 'heartbeat')
      throw badSetting(`[GAME ${name}] needs another name, since its URL would end in /${name}`);
    if (quake3.length > 0 && keyRequired)
      throw badSetting(`[GAME ${name}] has quake3 and keyRequired, but such servers cannot send a key`);
    if (quake3.length > 0 && protocols.length > 0 && !protocols.includes('quake3'))
      throw badSetting(`[GAME ${name}] has quake3, so its protocols must include quake3`);
  }
}

function refuseShared(games: Game[], key: string, valuesOf: (game: Game) => string[]): void {
  const owners = new Map<string, string>();
  for (const game of games) {
    for (const value of valuesOf(game)) {
      const owner = owners.get(value) ?? game.name;
      if (owner !== game.name)
        throw badSetting(`[GAME ${owner}] and [GAME ${game.name}] both have ${quote(value)} in ${key}`);
      owners.set(value, owner);
    }
  }
}
