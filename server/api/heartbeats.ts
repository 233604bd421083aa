import type {IncomingMessage} from 'node:http';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {parseHeartbeat} from '../../protocol/heartbeat.ts';
import {Refusal, type SuccessReply} from '../../protocol/reply.ts';
import type {Intake} from '../intake/intake.ts';
import {hostingFactor, type Settings} from '../settings/definitions.ts';
import {readBody} from './request.ts';

/** Answers `POST /heartbeat`, making the cheapest refusals first. */
export function heartbeatHandler(
  settings: Settings['server'],
  intake: Intake,
): (request: IncomingMessage, ip: string) => Promise<SuccessReply> {
  const {heartbeatRatePerSecond: perSecond, heartbeatBurst: burst} = settings;
  const factor = hostingFactor(settings);
  const limiter = new RateLimiter({perSecond, burst});
  const hostingLimiter = new RateLimiter({perSecond: perSecond * factor, burst: burst * factor});

  return async (request, ip) => {
    if (request.headers.origin !== undefined)
      throw new Refusal(
        'origin_not_allowed',
        'A request with an Origin header is refused: web pages may not post.',
      );
    const sender = intake.sender(ip);
    const waitMs = (sender.isHosting ? hostingLimiter : limiter).take(sender.network);
    if (waitMs > 0)
      throw new Refusal('rate_limited', `${sender.network} posts too often.`, Math.ceil(waitMs / 1000));
    return intake.take(sender, parseHeartbeat(await readBody(request)));
  };
}
