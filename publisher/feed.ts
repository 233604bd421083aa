import type {Sample} from '../protocol/published.ts';
import type {ShownRow} from './entry.ts';

export interface EntryChange {
  id: string;
  /** All of its listed rows; none if it is gone. */
  rows: ShownRow[];
  /** It changed more than once since the last read, so another publisher may have shown a state between. */
  skippedStates: boolean;
}

/** Gives the JSON of `Details` by endpoint, as of the same moment as the changes. */
export type DetailsReader = (endpoints: string[]) => Promise<Map<string, string>>;

export interface FeedSink {
  /** Forget everything: all that exists follows. */
  restart(): void;
  take(changes: EntryChange[], readDetails: DetailsReader): Promise<void>;
}

export interface FeedHead {
  epoch: string;
  revision: number;
  masters: string[];
  /** By the clock of `seenMs`. */
  nowMs: number;
}

export type Sighting = Pick<ShownRow, 'id' | 'endpoint' | 'seenMs'>;

/** Where a publisher gets its facts. */
export interface Feed {
  /** Hands over what changed since the last read. After a read that failed half-way, the next one restarts. */
  read(sink: FeedSink): Promise<FeedHead>;
  /** Makes the next read restart. */
  startOver(): void;
  /** Makes the next read replace this epoch, whose revisions can no longer be trusted. */
  abandonEpoch(epoch: string): void;
  seenSince(sinceMs: number): Promise<Sighting[]>;
  /** Raises the stored sample of that time to this one, drops the ones that are too old, and gives the rest, oldest first. */
  keepSample(sample: Sample, oldestSeconds: number): Promise<Sample[]>;
}
