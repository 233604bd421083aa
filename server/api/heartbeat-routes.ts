import type Router from '@koa/router';
import type {Context} from 'koa';
import type {Logger} from 'pino';
import {RateLimiter} from '../../common/rate-limiter.ts';
import type {BatchReply, BatchResult} from '../../protocol/batch.ts';
import {gameUrl} from '../../protocol/games.ts';
import {OWN_URL_HEADER, type Refusal, type RefusalCode, type SuccessReply} from '../../protocol/reply.ts';
import type {Intake} from '../intake/intake.ts';
import type {Games} from '../model/games.ts';
import type {Settings} from '../settings/definitions.ts';
import {gameOf} from './below-game.ts';
import {Heartbeats} from './heartbeats.ts';

interface RouteParts {
  settings: Settings['server'];
  log: Logger;
  intake: Intake;
  games: Games;
  addressOf: (context: Context) => string;
  /** Returns what the client is told of an error, and logs the error if the client is not told its cause. */
  refusalFor: (error: unknown) => Refusal;
  onHeartbeat: (outcome: RefusalCode | 'success') => void;
}

/** Adds `POST /heartbeat` and `POST /heartbeats`. Each heartbeat is counted, however it came. */
export function addHeartbeatRoutes(router: Router, parts: RouteParts): void {
  const {settings, log, intake, games, addressOf, refusalFor, onHeartbeat} = parts;
  const heartbeats = new Heartbeats(settings, intake, games);
  const logLimiter = new RateLimiter({perSecond: 0.2, burst: 10});

  function accepted(context: Context, reply: SuccessReply): SuccessReply {
    if (reply.masters && settings.publicUrl)
      context.set(OWN_URL_HEADER, gameUrl(settings.publicUrl, gameOf(context)?.name));
    onHeartbeat('success');
    return reply;
  }

  function refused(error: unknown, ip: string | undefined): Refusal {
    const refusal = refusalFor(error);
    const {code, message} = refusal;
    onHeartbeat(code);
    if (logLimiter.take(code) === 0) log.info({ip, code, reason: message}, 'refused a heartbeat');
    return refusal;
  }

  function route(path: string, answer: (context: Context, ip: string) => Promise<object>): void {
    router.post(path, async (context) => {
      let ip: string | undefined;
      try {
        ip = addressOf(context);
        context.body = await answer(context, ip);
      } catch (error) {
        throw refused(error, ip);
      }
    });
  }

  route('/heartbeat', async (context, ip) => accepted(context, await heartbeats.takeOne(context, ip)));
  route('/heartbeats', async (context, ip): Promise<BatchReply> => {
    const results = (await heartbeats.takeBatch(context, ip)).map((result): BatchResult => {
      if (result.status === 'fulfilled') return accepted(context, result.value);
      const refusal = refused(result.reason, ip);
      return {...refusal.toJSON(), retryAfterSeconds: refusal.retryAfterSeconds};
    });
    return {status: 'success', results};
  });
}
