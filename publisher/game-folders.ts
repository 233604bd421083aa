import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {GAME_NAME_PATTERN, gameFolder, GAMES_FILE, GAMES_FOLDER} from '../protocol/games.ts';
import {CHANGES_FOLDER} from '../protocol/published.ts';
import type {Directory} from './directory.ts';

const NAME_IN_INDEX = new RegExp(`\\{"Name":"(${GAME_NAME_PATTERN})"`, 'g');

/**
 * Makes each game's folder, and removes the folders of games that have no section any more, whose lists nginx would
 * serve for ever. Only a folder that the last `games.json` names is removed, since any other is not ours.
 */
export function prepareGameFolders(directory: Directory, games: string[]): void {
  for (const [, name = ''] of (directory.read(GAMES_FILE) ?? '').matchAll(NAME_IN_INDEX))
    if (!games.includes(name)) rmSync(join(directory.path, gameFolder(name)), {recursive: true, force: true});
  for (const folder of games.map(gameFolder).flatMap((own) => [GAMES_FOLDER, own, own + CHANGES_FOLDER]))
    directory.makeFolder(folder);
}
