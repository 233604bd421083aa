import type {Context, Middleware} from 'koa';
import {GAME_NAME_PATTERN, GAMES_FOLDER} from '../../protocol/games.ts';
import {Refusal} from '../../protocol/reply.ts';
import type {Games} from '../model/games.ts';
import type {Game} from '../settings/definitions.ts';

const ROUTE_BELOW_GAME = new RegExp(
  `^/${GAMES_FOLDER}/(${GAME_NAME_PATTERN})(/(?:heartbeats?|health|join/.*|status/.*))$`,
);
const gameByRequest = new WeakMap<Context['req'], Game>();

/** Hands a request such as `/games/harbor/heartbeat` to the root's route, which `gameOf` then tells of the game. */
export function routeBelowGames(games: Games): Middleware {
  return (context, next) => {
    const [, name, path] = ROUTE_BELOW_GAME.exec(context.path) ?? [];
    if (path === undefined) return next();
    const game = games.named(name);
    if (!game)
      throw new Refusal(
        'not_found',
        `This master has no [GAME ${name}]. Its /games.json names those that it has.`,
      );
    gameByRequest.set(context.req, game);
    context.path = path;
    return next();
  };
}

export function gameOf({req}: Pick<Context, 'req'>): Game | undefined {
  return gameByRequest.get(req);
}
