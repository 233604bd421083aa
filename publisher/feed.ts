import type {ListEntry} from '../protocol/list.ts';
import type {Sample} from '../protocol/published.ts';

/** An entry without `LastSeen`, which changes far more often than the rest. */
export type Entry = Omit<ListEntry, 'LastSeen'>;

/** A value for each game, and for the root list, whose key is undefined. */
export type ByGame<Value> = Map<string | undefined, Value>;

/** When a server last posted from one of its addresses. */
export interface LastPost {
  id: string;
  endpoint: string;
  postedMs: number;
}

/** An entry, and the address whose fields it shows. */
export interface Shown extends LastPost {
  entry: Entry;
}

export interface EntryChange {
  id: string;
  /** Undefined if the entry has left the list. */
  shown: Shown | undefined;
  /**
   * If it changed more than once since the last read, another publisher may have shown a state in between. These
   * are the fields in which such a state may differ from both the first and the last.
   */
  skippedFields: string[] | 'any';
  /** The games that it has left since the last read, in whose lists another publisher may have shown it. */
  leftGames: string[];
}

export interface DetailsVersion {
  endpoint: string;
  revision: number;
}

export interface StoredDetails extends DetailsVersion {
  /** The JSON of `Details`. */
  body: string;
}

export interface FeedSink {
  /** Tells the sink to forget what it knows, because every entry follows. */
  restart(): void;
  take(changes: EntryChange[]): void;
}

export interface FeedHead {
  epoch: string;
  revision: number;
  masters: string[];
  /** False after a restore, until an API has applied the keys and bans that are in force now. */
  isVetted: boolean;
  /** The time by the database's clock. */
  nowMs: number;
}

/** Where a publisher gets its facts. */
export interface Feed {
  /** Hands over what changed since the last read. After a read that failed half-way, the next one restarts. */
  read(sink: FeedSink): Promise<FeedHead>;
  /** Makes the next read restart. */
  startOver(): void;
  /** Makes the next read replace this epoch, whose revisions can no longer be trusted. */
  abandonEpoch(epoch: string): void;
  /** The details that these endpoints have now, which may be newer than the last read. */
  details(endpoints: string[]): Promise<Map<string, StoredDetails>>;
  postedSince(sinceMs: number): Promise<LastPost[]>;
  /** Raises the stored samples of that time to these, drops those that are too old, and gives the rest, oldest first. */
  keepSamples(samples: ByGame<Sample>, oldestSeconds: number): Promise<ByGame<Sample[]>>;
}
