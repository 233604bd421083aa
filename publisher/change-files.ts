import {WINDOW_SECONDS} from '../protocol/changes.ts';
import type {ListHeader} from '../protocol/list.ts';
import {changeFile} from '../protocol/published.ts';
import {ChangeLog, type ChangeRecord} from './change-log.ts';
import type {Directory} from './directory.ts';
import {type Part, textPart} from './gzip-parts.ts';
import {type RecordWriter, WindowRecords} from './window-records.ts';

/** A window may hold a quarter of the list's bytes, or this much. Beyond that, clients may as well fetch the list. */
const MIN_WINDOW_BYTES = 256 * 1024;
/** A window can start only at a checkpoint, and checkpoints are kept at most this often. */
const CHECKPOINT_INTERVAL_MS = 250;
/** Records in a slice. Short slices suit the window that is rewritten all the time, and long ones compress better. */
const SLICE_LENGTH = {narrowest: 256, wider: 4096};

/** The list whose changes are published. */
interface Entries {
  textOf(id: string): string | undefined;
  bytes(): number;
}

/** One read of the feed, and the first revision at which the list was as that read left it. */
interface Checkpoint {
  read: number;
  revision: number;
  atMs: number;
}

interface Window {
  seconds: number;
  /** The window starts at the first of these. */
  checkpoints: [Checkpoint, ...Checkpoint[]];
  records: WindowRecords;
  written: {since: number; revision: number} | undefined;
}

/** The rolling windows of one unbroken stretch of the feed. */
export class ChangeFiles {
  readonly log = new ChangeLog();
  readonly #list: Entries;
  readonly #folder: string;
  /** The windows are kept widest first, which is the order in which they are written. */
  readonly #windows: Window[];
  #latest: Checkpoint;

  constructor(list: Entries, folder: string, revision: number, nowMs: number) {
    this.#list = list;
    this.#folder = folder;
    this.#latest = {read: 0, revision, atMs: nowMs};
    this.#windows = WINDOW_SECONDS.toReversed().map((seconds) => ({
      seconds,
      checkpoints: [this.#latest],
      records: new WindowRecords(seconds === WINDOW_SECONDS[0] ? SLICE_LENGTH.narrowest : SLICE_LENGTH.wider),
      written: undefined,
    }));
  }

  /** Takes in what the log was told since the last call, which brought the list to `revision`. Gives whether that was anything. */
  advance(revision: number, nowMs: number): boolean {
    const previous = {...this.#latest, atMs: nowMs};
    const {read} = this.log;
    const changed = this.log.endRead();
    // Other games' changes raise the revision too, and must not leave the clients of a quiet game behind its windows.
    this.#latest = {read, revision: changed.length > 0 ? revision : previous.revision, atMs: nowMs};
    for (const window of this.#windows) {
      // A checkpoint's time is the last at which its revision was current, and so could have reached a client.
      if (nowMs - (window.checkpoints.at(-1)?.atMs ?? 0) >= CHECKPOINT_INTERVAL_MS)
        window.checkpoints.push(previous);
      for (const record of changed) window.records.moveToEnd(record);
      while (window.checkpoints[1] && nowMs - window.checkpoints[1].atMs > window.seconds * 1000)
        window.checkpoints.shift();
      this.#trim(window);
    }
    return changed.length > 0;
  }

  /** Writes the narrowest window, after any wider one that would no longer reach the next. */
  write(directory: Directory, header: ListHeader): void {
    const due: [Window, Part[]][] = [];
    let narrowerSince = Infinity;
    for (const window of this.#windows.toReversed()) {
      if (window.written && window.written.revision >= narrowerSince) break;
      due.unshift([window, this.#body(window)]);
      narrowerSince = window.checkpoints[0].revision;
    }
    for (const [window, body] of due) {
      const Since = window.checkpoints[0].revision;
      const wider = this.#windows.slice(0, this.#windows.indexOf(window)).toReversed();
      const Wider = wider.map(({seconds, written}) => ({Seconds: seconds, Since: written?.since}));
      const start = textPart(JSON.stringify({...header, Since, Wider}).slice(0, -1));
      directory.writeParts(this.#folder + changeFile(window.seconds), [start, ...body]);
      window.written = {since: Since, revision: header.Revision};
    }
  }

  #trim(window: Window): void {
    for (const record of window.records.dropUntil(window.checkpoints[0].read)) {
      if (!this.#windows.some(({records}) => records.has(record))) this.log.forget(record);
    }
  }

  #body(window: Window): Part[] {
    const maxBytes = Math.max(MIN_WINDOW_BYTES, this.#list.bytes() / 4);
    const parts = window.records.render(this.#writerSince(window.checkpoints[0].read), maxBytes);
    if (parts) return parts;
    window.checkpoints = [this.#latest];
    this.#trim(window);
    return this.#body(window);
  }

  #writerSince(sinceRead: number): RecordWriter {
    return (record) => {
      if (record.wholeRead <= sinceRead) return ['Changed', patchOf(record, sinceRead)];
      const entry = this.#list.textOf(record.id);
      return entry === undefined ? ['Removed', `"${record.id}"`] : ['Servers', entry];
    };
  }
}

function patchOf({id, fields}: ChangeRecord, sinceRead: number): string {
  let text = `{"ID":"${id}"`;
  for (const {read, json} of fields?.values() ?? []) if (read > sinceRead) text += json;
  return `${text}}`;
}
