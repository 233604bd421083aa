import {WINDOW_SECONDS} from '../protocol/changes.ts';
import type {ListHeader} from '../protocol/list.ts';
import {changeFile} from '../protocol/published.ts';
import {ChangeLog, type ChangeRecord} from './change-log.ts';
import type {Directory} from './directory.ts';
import type {SlicedList} from './sliced-list.ts';

/** A window may hold a quarter of the list's bytes, or this much. Past that, the list itself is the better buy. */
const MIN_WINDOW_BYTES = 256 * 1024;
/** Windows start at marks, which are kept at most this often. */
const MARK_INTERVAL_MS = 250;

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
  /** The least recently changed first. */
  records: Set<ChangeRecord>;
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
      records: new Set(),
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
      for (const record of changed) {
        window.records.delete(record);
        window.records.add(record);
      }
      while (window.marks[1] && nowMs - window.marks[1].atMs > window.seconds * 1000) window.marks.shift();
      this.#trim(window);
    }
  }

  /** Writes the narrowest window, after any wider one that would no longer reach the next. */
  write(directory: Directory, header: ListHeader): void {
    const due: [Window, string][] = [];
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
      const text = `${JSON.stringify({...header, Since, Wider}).slice(0, -1)},${body}}\n`;
      directory.write(changeFile(window.seconds), text, window === this.#windows.at(-1) ? 2 : 6);
      window.written = {since: Since, revision: header.Revision};
    }
  }

  #trim(window: Window): void {
    for (const record of window.records) {
      if (record.read > window.marks[0].read) return;
      window.records.delete(record);
      if (!this.#windows.some(({records}) => records.has(record))) this.log.forget(record);
    }
  }

  #body(window: Window): string {
    const sinceRead = window.marks[0].read;
    const servers: string[] = [];
    const changed: string[] = [];
    const removed: string[] = [];
    let room = Math.max(MIN_WINDOW_BYTES, this.#list.bytes / 4);
    for (const record of window.records) {
      const isWhole = record.wholeRead > sinceRead;
      const text = isWhole ? this.#list.textOf(record.id) : patchOf(record, sinceRead);
      (text === undefined ? removed : isWhole ? servers : changed).push(text ?? `"${record.id}"`);
      room -= (text ?? record.id).length;
      if (room < 0) {
        window.marks = [this.#latest];
        this.#trim(window);
        return this.#body(window);
      }
    }
    return `"Servers":[${servers.join()}],"Changed":[${changed.join()}],"Removed":[${removed.join()}]`;
  }
}

function patchOf({id, fields}: ChangeRecord, sinceRead: number): string {
  let text = `{"ID":"${id}"`;
  for (const {read, json} of fields?.values() ?? []) if (read > sinceRead) text += json;
  return `${text}}`;
}
