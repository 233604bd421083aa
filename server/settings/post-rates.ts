import type {RateLimit} from '../../common/rate-limiter.ts';
import {hostingFactor, type Settings} from './definitions.ts';

/** What one address may post. The API applies these limits, and nginx lets their sum through. */
export interface PostRates {
  /** Posts of any kind. */
  ordinary: RateLimit;
  /** Posts beyond the ordinary limit that are still read, to see whether their server is overdue. */
  inspected: RateLimit;
  /** Posts that are taken beyond the ordinary limit, because their server is overdue. */
  reserved: RateLimit;
  /** How long after its last accepted post a server is overdue. */
  overdueAfterMs: number;
}

export function postRates(settings: Settings['server'], isHosting: boolean): PostRates {
  const factor = isHosting ? hostingFactor(settings) : 1;
  const maxServers = settings.maxServersPerIP * factor;
  // This leaves a server that backs off for 30 seconds, as the SDK may, within the default timeout of 60.
  const overdueAfterSeconds = settings.serverTimeoutSeconds / 4;
  return {
    ordinary: {perSecond: settings.heartbeatRatePerSecond * factor, burst: settings.heartbeatBurst * factor},
    // In any one second, every server may try a refused post again, and then shut down.
    inspected: {perSecond: 2 * maxServers, burst: 2 * maxServers},
    reserved: {perSecond: maxServers / overdueAfterSeconds, burst: maxServers},
    overdueAfterMs: overdueAfterSeconds * 1000,
  };
}
