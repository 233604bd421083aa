import {WINDOW_SECONDS} from '../protocol/changes.ts';
import type {ListHeader} from '../protocol/list.ts';
import {changeFile} from '../protocol/published.ts';
import {ChangeLog, type ChangeRecord} from './change-log.ts';
import type {Directory} from './directory.ts';
import {type Part, textPart} from './gzip-parts.ts';
import type {SlicedList} from './sliced-list.ts';
import {type RecordWriter, WindowRecords} from './window-records.ts';

/** A window may hold a quarter of the list's bytes, or this much. Past that, the list itself is the better buy. */
const MIN_WINDOW_BYTES = 256 * 1024;
/** Windows start at marks, which are kept at most this often. */
const MARK_INTERVAL_MS = 250;
/** In records. The narrowest window is rewritten all the time; the others are better served by tight compression. */
const SLICE_LENGTH = {narrowest: 256, wider: 4096};

/** The end of a read. */
interface Mark {
  read: number;
  revision: number;
  atMs: number;
}

interface Window {
  seconds: number;
  /** The window starts at the first of these. */
  marks: [Mark, ...Mark[]];
  records: WindowRecords;
  written: {since: number; revision: number} | undefined;
}

/** The rolling windows of one unbroken stretch of the feed. */
export class ChangeFiles {
  readonly log = new ChangeLog();
  readonly #list: SlicedList;
  /** Widest first, the order in which they are written. */
  readonly #windows: Window[];
  #latest: Mark;

  constructor(list: SlicedList, revision: number, nowMs: number) {
    this.#list = list;
    this.#latest = {read: 0, revision, atMs: nowMs};
    this.#windows = WINDOW_SECONDS.toReversed().map((seconds) => ({
      seconds,
      marks: [this.#latest],
      records: new WindowRecords(seconds === WINDOW_SECONDS[0] ? SLICE_LENGTH.narrowest : SLICE_LENGTH.wider),
      written: undefined,
    }));
  }

  /** Takes in what the log was told since the last call, which brought the list to `revision`. */
  advance(revision: number, nowMs: number): void {
    const previous = {...this.#latest, atMs: nowMs};
    this.#latest = {read: this.log.read, revision, atMs: nowMs};
    const changed = this.log.endRead();
    for (const window of this.#windows) {
      // A mark's time is the last at which its revision was current, and so could have reached a client.
      if (nowMs - (window.marks.at(-1)?.atMs ?? 0) >= MARK_INTERVAL_MS) window.marks.push(previous);
      for (const record of changed) window.records.moveToEnd(record);
      while (window.marks[1] && nowMs - window.marks[1].atMs > window.seconds * 1000) window.marks.shift();
      this.#trim(window);
    }
  }

  /** Writes the narrowest window, after any wider one that would no longer reach the next. */
  write(directory: Directory, header: ListHeader): void {
    const due: [Window, Part[]][] = [];
    let narrowerSince = Infinity;
    for (const window of this.#windows.toReversed()) {
      if (window.written && window.written.revision >= narrowerSince) break;
      due.unshift([window, this.#body(window)]);
      narrowerSince = window.marks[0].revision;
    }
    for (const [window, body] of due) {
      const Since = window.marks[0].revision;
      const wider = this.#windows.slice(0, this.#windows.indexOf(window)).toReversed();
      const Wider = wider.map(({seconds, written}) => ({Seconds: seconds, Since: written?.since}));
      const start = textPart(JSON.stringify({...header, Since, Wider}).slice(0, -1));
      directory.writeParts(changeFile(window.seconds), [start, ...body]);
      window.written = {since: Since, revision: header.Revision};
    }
  }

  #trim(window: Window): void {
    for (const record of window.records.dropUntil(window.marks[0].read)) {
      if (!this.#windows.some(({records}) => records.has(record))) this.log.forget(record);
    }
  }

  #body(window: Window): Part[] {
    const maxBytes = Math.max(MIN_WINDOW_BYTES, this.#list.bytes / 4);
    const parts = window.records.render(this.#writerSince(window.marks[0].read), maxBytes);
    if (parts) return parts;
    window.marks = [this.#latest];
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
