import {readFileSync} from 'node:fs';
import {gameFolder, type GameIndex, GAMES_FILE} from '../../protocol/games.ts';
import {PAGE_FILES, type Site, SITE_FILE} from '../../protocol/published.ts';
import {packageFile} from '../package-files.ts';
import type {Settings} from '../settings/definitions.ts';

type File = [name: string, content: string | Buffer];

/** The pages of the root and of each game are published too, so that nginx needs to read only the one directory. */
export function pageFiles({server, web, games}: Settings): Map<string, string | Buffer> {
  const page = PAGE_FILES.map((name): File => [name, readFileSync(packageFile(`dist/public/${name}`))]);
  const filesOf = (folder: string, site: Omit<Site, 'TimeoutSeconds'>): File[] => [
    ...page.map(([name, content]): File => [folder + name, content]),
    [folder + SITE_FILE, JSON.stringify({...site, TimeoutSeconds: server.serverTimeoutSeconds})],
  ];
  const index: GameIndex = {
    Games: games.map((game) => ({Name: game.name, Names: game.names, ...lookOf(game)})),
  };
  return new Map([
    [GAMES_FILE, JSON.stringify(index)],
    ...filesOf('', lookOf(web)),
    ...games.flatMap((game) => filesOf(gameFolder(game.name), {...lookOf(game), Game: game.names[0]})),
  ]);
}

function lookOf({title, joinUrl, joinSchemes}: Settings['web']): Omit<Site, 'TimeoutSeconds'> {
  return {Title: title, JoinUrl: joinUrl ?? '', JoinSchemes: joinSchemes};
}
