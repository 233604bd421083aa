import {setTimeout as sleep} from 'node:timers/promises';
import type {HeartbeatBody} from '../../protocol/fields.ts';
import type {Timing} from './options.ts';
import {isAccepted, type PostOutcome} from './post.ts';

const EVENT_GAP_MS = 500;
const FIRST_RETRY_MS = 1000;
/** After an outage, a master waits three intervals before it expires servers, so retries must come sooner. */
const MAX_RETRY_INTERVALS = 1.5;
/** Another Secret may give up this server's place at any moment, however long the master says to wait. */
const MAX_NOT_OWNER_INTERVALS = 0.25;

type GameEvent = HeartbeatBody['Event'];

interface ReporterParts {
  timing: Timing;
  post(event: GameEvent, timeoutMs: number, giveUp?: AbortSignal): Promise<PostOutcome>;
  onOutcome(outcome: PostOutcome): void;
}

/** Decides when to post over one route. It has one post in flight at most, so posts arrive in order. */
export class Reporter {
  outcome: PostOutcome | undefined;
  readonly #parts: ReporterParts;
  #event: GameEvent;
  #hasUpdate = false;
  #failures = 0;
  #postedAtMs = -Infinity;
  #dueAtMs = 0;
  #notBeforeMs = 0;
  #inFlight: Promise<void> | undefined;
  #giveUp: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(parts: ReporterParts) {
    this.#parts = parts;
    this.#schedule();
  }

  /** Schedules a post because the status changed. If several events happen before it is sent, it names the last. */
  noteChange(event?: GameEvent): void {
    if (this.#hasUpdate && !event) return;
    this.#hasUpdate = true;
    this.#event = event ?? this.#event;
    this.#schedule();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  /** Stops, and spends at most `timeoutMs` on telling the master. */
  async shutDown(timeoutMs: number): Promise<void> {
    this.stop();
    if (this.#postedAtMs === -Infinity) return;
    // The timers that a post waits on do not keep the process running, and it must not end before this is done.
    const keepAlive = setInterval(() => {}, timeoutMs);
    await this.#postShutdown(timeoutMs);
    clearInterval(keepAlive);
  }

  async #postShutdown(timeoutMs: number): Promise<void> {
    const endMs = performance.now() + timeoutMs;
    // A heartbeat that arrived after the shutdown would list the server again.
    await Promise.race([this.#inFlight, sleep(timeoutMs / 2, undefined, {ref: false})]);
    this.#giveUp?.abort();
    for (;;) {
      const outcome = await this.#parts.post('shutdown', Math.max(1, endMs - performance.now()));
      const waitMs = isAccepted(outcome) ? 0 : outcome.retryAfterMs;
      if (waitMs === 0 || performance.now() + waitMs >= endMs) return;
      await sleep(waitMs);
    }
  }

  #schedule(): void {
    if (this.#isStopped || this.#inFlight) return;
    const {updateGapMs} = this.#parts.timing;
    const gapMs = this.#event ? Math.min(EVENT_GAP_MS, updateGapMs) : updateGapMs;
    const wantedAtMs = Math.min(this.#dueAtMs, this.#hasUpdate ? this.#postedAtMs + gapMs : Infinity);
    const delayMs = Math.max(0, Math.max(wantedAtMs, this.#notBeforeMs) - performance.now());
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void (this.#inFlight = this.#post()), Math.ceil(delayMs));
    // The heartbeat timer alone must not keep the process running, or a game that has ended would stay listed.
    if (delayMs > 0) this.#timer.unref();
  }

  async #post(): Promise<void> {
    const {intervalMs, timeoutMs} = this.#parts.timing;
    const event = this.#event;
    this.#event = undefined;
    this.#hasUpdate = false;
    this.#postedAtMs = performance.now();
    this.#giveUp = new AbortController();
    const outcome = await this.#parts.post(event, timeoutMs, this.#giveUp.signal);
    if (isAccepted(outcome)) {
      this.#failures = 0;
      this.#dueAtMs = this.#postedAtMs + intervalMs * jitter(0.8, 1);
    } else {
      this.#event ??= event;
      this.#dueAtMs = performance.now() + retryDelayMs(outcome, this.#failures++, intervalMs);
      if (outcome.kind === 'failed') this.#notBeforeMs = this.#dueAtMs;
    }
    this.outcome = outcome;
    this.#inFlight = undefined;
    this.#schedule();
    if (!this.#isStopped) this.#parts.onOutcome(outcome);
  }
}

function retryDelayMs(
  {problem, retryAfterMs}: Exclude<PostOutcome, {kind: 'accepted'}>,
  earlierFailures: number,
  intervalMs: number,
): number {
  const backOffMs = (maxIntervals: number): number =>
    Math.min(FIRST_RETRY_MS * 2 ** earlierFailures, intervalMs * maxIntervals) * jitter(0.5, 1);
  if (problem.code === 'not_owner') return backOffMs(MAX_NOT_OWNER_INTERVALS);
  return Math.max(backOffMs(MAX_RETRY_INTERVALS), retryAfterMs * jitter(1, 1.2));
}

/** Returns a random factor. Jitter keeps servers that started or failed together from posting together. */
function jitter(low: number, high: number): number {
  return low + Math.random() * (high - low);
}
