import type {Logger} from 'pino';
import {failureLog} from './log.ts';

const RETRY_MS = 500;

export interface Repeated {
  /** Whether the last run failed. */
  readonly isFailing: boolean;
  /** Resolves when a run that is under way has ended. */
  stop(): Promise<void>;
}

/** Runs `work` again and again, resting for the milliseconds that it gives. Logs failures and the recovery. */
export function repeat(
  task: string,
  log: Logger,
  work: () => Promise<number> | number,
  retryMs = RETRY_MS,
): Repeated {
  let isFailing = false;
  let logFailure = failureLog(log, task);
  let isStopped = false;
  let running: Promise<void> | undefined;
  let timer = setTimeout(begin);

  function begin(): void {
    running = run();
  }

  async function run(): Promise<void> {
    let restMs = retryMs;
    try {
      restMs = await work();
      if (isFailing) {
        log.info({task}, 'working again');
        logFailure = failureLog(log, task);
      }
      isFailing = false;
    } catch (error) {
      if (!isStopped) logFailure(error);
      isFailing = true;
    }
    if (!isStopped) timer = setTimeout(begin, Math.max(1, Math.ceil(restMs)));
  }

  return {
    get isFailing() {
      return isFailing;
    },
    async stop() {
      isStopped = true;
      clearTimeout(timer);
      await running;
    },
  };
}
