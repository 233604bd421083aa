import type {Context, Middleware} from 'koa';
import {OWN_URL_HEADER} from '../../protocol/reply.ts';
import type {Games} from '../model/games.ts';
import {gameOf} from './below-game.ts';

/** The names of the games that the request's web page may post for; undefined if it does not come from a page. */
export function gamesOfPage(context: Context, games: Games): string[] | undefined {
  const {origin} = context.headers;
  if (origin === undefined) return undefined;
  const below = gameOf(context);
  return games.ofOrigin(origin).flatMap((game) => ((below ?? game) === game ? game.name : []));
}

/** Answers the preflight of a page that may post, and lets that page read the replies, refusals included. */
export function allowPagePosts(games: Games): Middleware {
  return (context, next) => {
    if (!/^\/heartbeats?$/.test(context.path) || !gamesOfPage(context, games)?.length) return next();
    context.set({
      'Access-Control-Allow-Origin': context.get('Origin'),
      'Access-Control-Expose-Headers': `Retry-After, ${OWN_URL_HEADER}`,
      Vary: 'Origin',
    });
    if (context.method !== 'OPTIONS') return next();
    context.set({
      'Access-Control-Allow-Methods': 'POST',
      'Access-Control-Allow-Headers': 'Content-Type',
      'Access-Control-Max-Age': '7200',
    });
    context.status = 204;
    return undefined;
  };
}
