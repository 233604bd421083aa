import Router from '@koa/router';
import Koa, {type Context} from 'koa';
import type {Logger} from 'pino';
import {parseJsonBody} from '../../protocol/heartbeat.ts';
import {Refusal, REFUSAL_STATUS, type RefusalCode} from '../../protocol/reply.ts';
import {admin} from '../admin/admin.ts';
import type {AdminParts} from '../admin/routes.ts';
import type {Histories} from '../history/histories.ts';
import type {Intake} from '../intake/intake.ts';
import {failureLog} from '../log.ts';
import type {Games} from '../model/games.ts';
import type {Settings} from '../settings/definitions.ts';
import type {Roster} from '../tier/roster.ts';
import {gameOf, routeBelowGames} from './below-game.ts';
import {ClientAddresses} from './client-address.ts';
import {fileServer} from './files.ts';
import type {Health} from './health.ts';
import {addHeartbeatRoutes} from './heartbeat-routes.ts';
import type {Joining} from './join.ts';
import {allowPagePosts} from './page-posts.ts';
import {REFUSALS} from './refusals.ts';
import {readBody} from './request.ts';
import {addStatusRoutes} from './status-routes.ts';

interface AppParts {
  settings: Settings;
  log: Logger;
  intake: Intake;
  games: Games;
  joining: Joining;
  histories: Histories;
  health: Health;
  roster: Roster;
  moderation: AdminParts;
  onHeartbeat: (outcome: RefusalCode | 'success') => void;
}

export function createApp({
  settings,
  log,
  intake,
  games,
  joining,
  histories,
  health,
  roster,
  moderation,
  onHeartbeat,
}: AppParts): Koa {
  const addresses = new ClientAddresses(settings.server);
  const addressOf = (context: Pick<Context, 'req'>): string => addresses.of(context.req);
  const logFailure = failureLog(log, 'answering');
  // Paths must match exactly, as they must in nginx.
  const router = new Router({sensitive: true, strict: true});

  addHeartbeatRoutes(router, {
    settings: settings.server,
    log,
    intake,
    games,
    addressOf,
    refusalFor,
    onHeartbeat,
  });
  addStatusRoutes(router, histories, addressOf);
  router.post('/masters', async (context) => {
    context.body = await roster.take(parseJsonBody(await readBody(context.req)));
  });
  router.get('/join/:code', async (context) => {
    context.set({'Access-Control-Allow-Origin': '*', 'Cache-Control': 'no-store'});
    context.body = await joining.find(context.params.code ?? '', addressOf(context), gameOf(context)?.name);
  });
  router.get('/health', async (context) => {
    const report = await health.report(addressOf(context));
    context.set('Cache-Control', 'no-store');
    if (!report.database.alive) context.set('Retry-After', String(REFUSALS.unavailable.retryAfterSeconds));
    context.status = report.database.alive ? 200 : 503;
    context.body = report;
  });

  function refusalFor(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    logFailure(error);
    return REFUSALS.unavailable;
  }

  function refuse(context: Context, error: unknown): void {
    const refusal = refusalFor(error);
    if (refusal.retryAfterSeconds) context.set('Retry-After', String(refusal.retryAfterSeconds));
    // The rest of the body was not read, and is not worth reading.
    if (refusal.code === 'too_large') context.set('Connection', 'close');
    context.set('Cache-Control', 'no-store');
    context.status = REFUSAL_STATUS[refusal.code];
    context.body = refusal.toJSON();
  }

  const sendFile = fileServer(settings.publisher.directory);
  const app = new Koa();
  // Only the errors of clients that hung up reach Koa's own handler, and they are not worth logging.
  app.silent = true;
  app.use((context, next) => next().catch((error: unknown) => refuse(context, error)));
  app.use(routeBelowGames(games));
  app.use(allowPagePosts(games));
  app.use(router.routes());
  app.use(admin(moderation, addressOf));
  app.use((context) => {
    const [route] = router.match(context.path, context.method).path;
    if (!route) return sendFile(context);
    context.set('Allow', route.methods.toSorted().join(', '));
    throw REFUSALS.wrongMethod;
  });
  return app;
}
