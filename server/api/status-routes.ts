import type Router from '@koa/router';
import type {Context} from 'koa';
import {isServerId} from '../../protocol/list.ts';
import {Refusal} from '../../protocol/reply.ts';
import {type ServerHistory, STATUS_FOLDER} from '../../protocol/server-history.ts';
import {renderBadge} from '../history/badge.ts';
import type {Histories} from '../history/histories.ts';

export const STATUS_CACHE_SECONDS = 15;

const UNKNOWN_SERVER = new Refusal('not_found', 'No server with this ID is listed or remembered.');
/** Image proxies such as GitHub's keep a badge for long unless it says `no-cache`. */
const HEADERS = {
  'Cache-Control': 'no-cache',
  'CDN-Cache-Control': `max-age=${STATUS_CACHE_SECONDS}`,
  'Access-Control-Allow-Origin': '*',
  'X-Content-Type-Options': 'nosniff',
  'Content-Security-Policy': "default-src 'none'; sandbox",
};

export function addStatusRoutes(
  router: Router,
  histories: Histories,
  addressOf: (context: Context) => string,
): void {
  async function find(context: Context, id = ''): Promise<ServerHistory | undefined> {
    context.set('Access-Control-Allow-Origin', '*');
    const history = isServerId(id) ? await histories.find(id, addressOf(context)) : undefined;
    context.set(HEADERS);
    return history;
  }

  router.get(`/${STATUS_FOLDER}/:id.json`, async (context) => {
    const history = await find(context, context.params.id);
    if (!history) throw UNKNOWN_SERVER;
    context.body = history;
  });
  router.get(`/${STATUS_FOLDER}/:id.svg`, async (context) => {
    const history = await find(context, context.params.id);
    // Browsers show the image of a 404 too, which looks better in a forum than a broken one.
    context.status = history ? 200 : 404;
    context.type = 'image/svg+xml; charset=utf-8';
    context.body = renderBadge(history);
  });
}
