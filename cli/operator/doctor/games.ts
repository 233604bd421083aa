import {isObject} from '../../../common/is-object.ts';
import {GAMES_FILE} from '../../../protocol/games.ts';
import {harmless} from '../../../protocol/text.ts';
import {download} from '../../../sdk/list/download.ts';
import type {Settings} from '../../../server/settings/definitions.ts';
import {type Finding, warning} from './finding.ts';
import {TIMEOUT_MS} from './health.ts';

/** A game's clients are sent to the same URL on every master, so a second tier needs the primary's sections. */
export async function checkGamesOfPrimary({masters: {primary}, games}: Settings): Promise<Finding[]> {
  if (primary === null) return [];
  // A primary that is down, or too old to have games, has nothing to compare.
  const index = await download(`${primary}/${GAMES_FILE}`, {timeoutMs: TIMEOUT_MS}).catch(() => undefined);
  const listed: unknown[] = isObject(index?.json) && Array.isArray(index.json.Games) ? index.json.Games : [];
  const lacking = listed
    .filter(isObject)
    .map(({Name}) => harmless(String(Name)))
    .filter((name) => !games.some((game) => game.name === name));
  if (lacking.length === 0) return [];
  const message = `there is no section for the primary's ${lacking.join(', ')}, so clients below /games/ cannot fail over to this master`;
  return [warning('games', message, "Copy the primary's [GAME name] sections into the settings.")];
}
