import type {Session, Transaction} from '../database/session.ts';
import {newEpoch, onlyState, selectState, type State} from './state.ts';

const PAGE_SIZE = 500;

type Touch = [key: string, steps: string[][]];

interface FeedReader {
  /** Tells the reader to forget what it knows, because every key follows. */
  restart(): void;
  /** Hands over the keys that must be read again, each with the fields that each step named for it. */
  take(transaction: Transaction, touches: Touch[]): Promise<void>;
}

interface Step {
  step: number;
  previousStepMs: number;
  touched: string;
}

/** Follows the feed by entry or by endpoint, and starts over when it cannot tell what it has missed. */
export class Follower {
  readonly #session: Session;
  readonly #key: 'id' | 'endpoint';
  #position: State | undefined;
  #wasQuiet = false;
  #wentBack: string | undefined;

  constructor(session: Session, key: 'id' | 'endpoint') {
    this.#session = session;
    this.#key = key;
  }

  startOver(): void {
    this.#position = undefined;
  }

  /** After a restore the database reuses revisions that clients already hold, so it needs a new epoch. */
  abandonEpoch(epoch: string): void {
    this.#wentBack = epoch;
  }

  /** Hands `reader` all that changed, as of one moment, and gives the state at that moment. */
  async read(reader: FeedReader): Promise<State> {
    if (this.#wentBack !== undefined) {
      await this.#session.query(
        'UPDATE muster_state SET epoch = ? WHERE epoch = ?',
        newEpoch(),
        this.#wentBack,
      );
      this.#wentBack = undefined;
      this.startOver();
    }
    if (this.#wasQuiet && this.#position) {
      // While nothing changes, this check takes one round trip where a snapshot takes two.
      const state = onlyState(await this.#session.query(selectState(this.#session.driver)));
      if (isSameStep(state, this.#position)) return state;
    }
    const state = await this.#session.snapshot((transaction) => this.#readSnapshot(transaction, reader));
    if (!state) return this.read(reader);
    this.#position = state;
    return state;
  }

  async #readSnapshot(transaction: Transaction, reader: FeedReader): Promise<State | undefined> {
    const position = this.#position;
    const next = (position?.step ?? Number.MAX_SAFE_INTEGER - 1) + 1;
    const column = `${this.#key}s`;
    const [states, steps] = await transaction.readAll<[State[], Step[]]>(
      [selectState(transaction.driver)],
      [
        `SELECT step, previousStepMs, ${column} AS touched FROM muster_feed
         WHERE step >= ? AND (step = ? OR ${column} <> '') ORDER BY step`,
        next,
        next,
      ],
    );
    const state = onlyState(states);
    const continuity = position ? judgeContinuity(position, state, steps[0]) : 'lost';
    if (continuity === 'rewound') {
      this.abandonEpoch(state.epoch);
      return undefined;
    }
    this.#wasQuiet = steps.every(({touched}) => touched === '');
    if (continuity === 'whole' && this.#wasQuiet) return state;

    // If the rest fails, the reader holds a mix of old and new, so the next read must start over.
    this.#position = undefined;
    if (continuity === 'lost') reader.restart();
    const touches = continuity === 'lost' ? await this.#everyKey(transaction) : touchesOf(steps);
    for (let start = 0; start < touches.length; start += PAGE_SIZE) {
      await reader.take(transaction, touches.slice(start, start + PAGE_SIZE));
    }
    return state;
  }

  async #everyKey(transaction: Transaction): Promise<Touch[]> {
    const rows = await transaction.read<{name: string}>(
      `SELECT DISTINCT ${this.#key} AS name FROM muster_servers`,
    );
    return rows.map(({name}) => [name, []]);
  }
}

function isSameStep(one: State, other: State): boolean {
  return one.epoch === other.epoch && one.step === other.step && one.stepMs === other.stepMs;
}

function judgeContinuity(
  position: State,
  state: State,
  first: Step | undefined,
): 'whole' | 'lost' | 'rewound' {
  // A later epoch carries on from the same steps, so earlier steps show the backup of an older one.
  if (state.epoch !== position.epoch) return state.stepMs < position.stepMs ? 'rewound' : 'lost';
  if (state.step <= position.step) return isSameStep(state, position) ? 'whole' : 'rewound';
  if (first?.step !== position.step + 1) return 'lost';
  return first.previousStepMs === position.stepMs ? 'whole' : 'rewound';
}

function touchesOf(steps: Step[]): Touch[] {
  const touches = new Map<string, string[][]>();
  for (const {touched} of steps) {
    if (touched === '') continue;
    for (const item of touched.split(' ')) {
      const [key = '', ...fields] = item.split(',');
      const earlier = touches.get(key);
      if (earlier) earlier.push(fields);
      else touches.set(key, [fields]);
    }
  }
  return [...touches];
}
