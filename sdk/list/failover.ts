import {messageOf} from '../../common/errors.ts';
import type {Attempt} from './download.ts';

/** How long to wait before also asking the next master: until a reply begins, and once it has begun. */
const SILENT_HEAD_START_MS = 400;
const SENDING_HEAD_START_MS = 5000;
/** How long to wait for silent masters once another has given an answer that is not good enough. */
const GRACE_MS = 1500;

export interface MasterFailure {
  master: string;
  message: string;
}

export interface Answers<Answer> {
  /** In order of arrival. If one is good enough, it is the last. */
  answers: Answer[];
  failures: MasterFailure[];
}

/** Asks masters in turn until an answer is good enough, without waiting for a silent one to time out. */
export function askInTurn<Answer>(
  masters: readonly string[],
  ask: (master: string, attempt: Attempt) => Promise<Answer>,
  isGoodEnough: (answer: Answer) => boolean,
): Promise<Answers<Answer>> {
  const waiting = [...masters];
  const running = new Map<string, 'silent' | 'sending'>();
  const outcome: Answers<Answer> = {answers: [], failures: []};
  const controller = new AbortController();
  const {signal} = controller;
  let timer: ReturnType<typeof setTimeout> | undefined;

  return new Promise((resolve) => {
    function after(delayMs: number, action: () => void): void {
      clearTimeout(timer);
      if (!signal.aborted) timer = setTimeout(action, delayMs);
    }

    function finish(): void {
      clearTimeout(timer);
      controller.abort();
      resolve(outcome);
    }

    function advance(): void {
      const master = waiting.shift();
      if (master !== undefined) void run(master);
      else if (running.size === 0) finish();
      else if (outcome.answers.length > 0 && ![...running.values()].includes('sending'))
        after(GRACE_MS, finish);
    }

    async function run(master: string): Promise<void> {
      running.set(master, 'silent');
      after(SILENT_HEAD_START_MS, advance);
      const onReply = (): void => {
        running.set(master, 'sending');
        after(SENDING_HEAD_START_MS, advance);
      };
      try {
        const answer = await ask(master, {signal, onReply});
        if (signal.aborted) return;
        outcome.answers.push(answer);
        if (isGoodEnough(answer)) return finish();
      } catch (error) {
        if (signal.aborted) return;
        outcome.failures.push({master, message: messageOf(error)});
      }
      running.delete(master);
      advance();
    }

    advance();
  });
}
