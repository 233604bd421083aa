import type {IncomingMessage} from 'node:http';
import {formatEndpoint} from '../../protocol/address.ts';
import {type Heartbeat, parseHeartbeat} from '../../protocol/heartbeat.ts';
import {Refusal, type SuccessReply} from '../../protocol/reply.ts';
import type {Intake} from '../intake/intake.ts';
import {PostLimiter} from '../intake/post-limiter.ts';
import type {Settings} from '../settings/definitions.ts';
import {postRates} from '../settings/post-rates.ts';
import {readBody} from './request.ts';

/** Answers `POST /heartbeat`, making the cheapest refusals first. */
export function heartbeatHandler(
  settings: Settings['server'],
  intake: Intake,
): (request: IncomingMessage, ip: string) => Promise<SuccessReply> {
  const limiter = new PostLimiter(postRates(settings, false));
  const hostingLimiter = new PostLimiter(postRates(settings, true));

  return async (request, ip) => {
    if (request.headers.origin !== undefined)
      throw new Refusal(
        'origin_not_allowed',
        'A request with an Origin header is refused: web pages may not post.',
      );
    const sender = intake.sender(ip);
    const allowance = (sender.isHosting ? hostingLimiter : limiter).begin(sender.network, 0);
    let heartbeat: Heartbeat;
    try {
      heartbeat = parseHeartbeat(await readBody(request));
    } catch (error) {
      throw allowance.refusal ?? error;
    }
    const isShutdown = heartbeat.event === 'shutdown';
    allowance.admit(
      formatEndpoint(ip, heartbeat.event === 'shutdown' ? heartbeat.port : heartbeat.fields.Port),
      isShutdown,
    );
    return intake.take(sender, heartbeat);
  };
}
