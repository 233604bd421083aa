import Router from '@koa/router';
import Koa, {type Context} from 'koa';
import type {Logger} from 'pino';
import {MusterError} from '../../common/errors.ts';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {parseJsonBody} from '../../protocol/heartbeat.ts';
import {OWN_URL_HEADER, Refusal, REFUSAL_STATUS, type RefusalCode} from '../../protocol/reply.ts';
import type {Settings} from '../settings/definitions.ts';
import type {Roster} from '../tier/roster.ts';
import {fileServer} from './files.ts';
import type {Health} from './health.ts';
import type {Heartbeats} from './heartbeats.ts';
import {REFUSALS} from './refusals.ts';
import {ClientAddresses, readBody} from './request.ts';

export interface AppParts {
  settings: Settings;
  log: Logger;
  heartbeats: Heartbeats;
  health: Health;
  roster: Roster;
  onHeartbeat: (outcome: RefusalCode | 'success') => void;
}

export function createApp({settings, log, heartbeats, health, roster, onHeartbeat}: AppParts): Koa {
  const addresses = new ClientAddresses(settings.server.trustedProxies);
  const logLimiter = new RateLimiter({perSecond: 0.2, burst: 10});
  // Exact paths only, as in nginx.
  const router = new Router({sensitive: true, strict: true});

  router.post('/heartbeat', async (context) => {
    let ip: string | undefined;
    try {
      ip = addresses.of(context.req);
      const reply = await heartbeats.take(context.req, ip);
      if (reply.masters && settings.server.publicUrl) context.set(OWN_URL_HEADER, settings.server.publicUrl);
      sendJson(context, 200, reply);
      onHeartbeat('success');
    } catch (error) {
      const {code, message} = refuse(context, error);
      onHeartbeat(code);
      if (logLimiter.take(code) === 0) log.info({ip, code, reason: message}, 'refused a heartbeat');
    }
  });
  router.post('/masters', async (context) => {
    sendJson(context, 200, await roster.take(parseJsonBody(await readBody(context.req))));
  });
  router.get('/health', async (context) => {
    const report = await health.report(addresses.of(context.req));
    context.set('Cache-Control', 'no-store');
    if (!report.database.alive) context.set('Retry-After', String(REFUSALS.unavailable.retryAfterSeconds));
    sendJson(context, report.database.alive ? 200 : 503, report);
  });

  function refuse(context: Context, error: unknown): Refusal {
    const refusal = error instanceof Refusal ? error : REFUSALS.unavailable;
    if (!(error instanceof MusterError) && logLimiter.take('failure') === 0)
      log.error({err: error}, 'a request failed');
    if (refusal.retryAfterSeconds) context.set('Retry-After', String(refusal.retryAfterSeconds));
    // The rest of the body was not read, and is not worth reading.
    if (refusal.code === 'too_large') context.set('Connection', 'close');
    context.set('Cache-Control', 'no-store');
    sendJson(context, REFUSAL_STATUS[refusal.code], refusal);
    return refusal;
  }

  const sendFile = fileServer(settings.publisher.directory);
  const app = new Koa();
  // What reaches Koa's own handler is a client that hung up.
  app.silent = true;
  app.use((context, next) => next().catch((error: unknown) => refuse(context, error)));
  app.use(router.routes());
  app.use((context) => {
    const [route] = router.match(context.path, context.method).path;
    if (!route) return sendFile(context);
    context.set('Allow', route.methods.toSorted().join(', '));
    throw REFUSALS.wrongMethod;
  });
  return app;
}

/** Koa's own setters would look up and check the type and the length each time. */
function sendJson(context: Context, status: number, value: object): void {
  const body = JSON.stringify(value);
  context.respond = false;
  context.res.writeHead(status, [
    'Content-Type',
    'application/json; charset=utf-8',
    'Content-Length',
    Buffer.byteLength(body),
  ]);
  context.res.end(body);
}
