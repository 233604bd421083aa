import {type Logger, pino} from 'pino';

/** JSON lines on standard output. */
export function createLog(role: string): Logger {
  return pino({
    base: {role, pid: process.pid},
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: {level: (level) => ({level})},
  });
}
