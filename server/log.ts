import {type Logger, pino} from 'pino';
import {messageOf, MusterError} from '../common/errors.ts';
import {RateLimiter} from '../common/rate-limiter.ts';

/** Writes JSON lines to standard output. */
export function createLog(role: string): Logger {
  return pino({
    base: {role, pid: process.pid},
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: {level: (level) => ({level})},
  });
}

/** Gives a function that logs each new cause of failure at once, and one that lasts again every minute. */
export function failureLog(log: Logger, task: string): (error: unknown) => void {
  const limiter = new RateLimiter({perSecond: 1 / 60, burst: 1, maxKeys: 256});
  return (error) => {
    if (limiter.take(messageOf(error)) > 0) return;
    // A MusterError names its cause. Any other error is a bug of ours, which needs its stack to be found.
    log.error({task, err: error instanceof MusterError ? undefined : error}, messageOf(error));
  };
}
