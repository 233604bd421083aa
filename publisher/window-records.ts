import type {ChangeRecord} from './change-log.ts';
import {compressionLevel, joinParts, type Part, textPart} from './gzip-parts.ts';

const MEMBERS = ['Servers', 'Changed', 'Removed'] as const;
type Member = (typeof MEMBERS)[number];

/** The member of a change file in which a record stands, and its JSON there. */
export type RecordWriter = (record: ChangeRecord) => [member: Member, json: string];

const COMMA = textPart(',');
const OPENINGS = MEMBERS.map((member, index) => ({
  member,
  opening: textPart(`${index > 0 ? ']' : ''},"${member}":[`),
}));
const END = textPart(']}\n');
/** One record, which is mostly its random ID, takes as long to compress as this many bytes of the list. */
const RECORD_WEIGHT_BYTES = 200;

interface Slice {
  records: Set<ChangeRecord>;
  /** The deflated records, kept until one comes or goes. They may then hold older changes too, which is harmless. */
  parts: Map<Member, Part> | undefined;
}

/** The records of one window, least recently changed first, in slices that are deflated only when they change. */
export class WindowRecords {
  readonly #sliceLength: number;
  readonly #slices = new Set<Slice>();
  readonly #sliceOf = new Map<ChangeRecord, Slice>();
  #newest: Slice | undefined;

  constructor(sliceLength: number) {
    this.#sliceLength = sliceLength;
  }

  has(record: ChangeRecord): boolean {
    return this.#sliceOf.has(record);
  }

  moveToEnd(record: ChangeRecord): void {
    this.#delete(record);
    if (!this.#newest || this.#newest.records.size >= this.#sliceLength) {
      this.#newest = {records: new Set(), parts: undefined};
    }
    this.#slices.add(this.#newest);
    this.#sliceOf.set(record, this.#newest);
    this.#newest.records.add(record);
    this.#newest.parts = undefined;
  }

  /** Drops the records that have not changed since that read, and gives them. */
  *dropUntil(read: number): Generator<ChangeRecord> {
    for (const record of this.#sliceOf.keys()) {
      if (record.read > read) return;
      this.#delete(record);
      yield record;
    }
  }

  /** All of a change file that follows its header; nothing if that would take more than `maxBytes`. */
  render(write: RecordWriter, maxBytes: number): Part[] | undefined {
    const slices = [...this.#slices];
    const outdated = slices.reduce((sum, {records, parts}) => sum + (parts ? 0 : records.size), 0);
    const level = compressionLevel(outdated * RECORD_WEIGHT_BYTES);
    let room = maxBytes;
    for (const slice of slices) {
      slice.parts ??= renderSlice(slice, write, room, level);
      for (const {plain} of slice.parts?.values() ?? []) room -= plain.length;
      if (!slice.parts || room < 0) return undefined;
    }
    const itemsOf = (member: Member): Part[] => slices.flatMap(({parts}) => parts?.get(member) ?? []);
    return [...OPENINGS.flatMap(({member, opening}) => [opening, ...joinParts(itemsOf(member), COMMA)]), END];
  }

  #delete(record: ChangeRecord): void {
    const slice = this.#sliceOf.get(record);
    if (!slice) return;
    this.#sliceOf.delete(record);
    slice.records.delete(record);
    slice.parts = undefined;
    if (slice.records.size === 0) this.#slices.delete(slice);
  }
}

function renderSlice({records}: Slice, write: RecordWriter, room: number, level: number): Slice['parts'] {
  const texts = new Map<Member, string>();
  for (const record of records) {
    const [member, json] = write(record);
    const before = texts.get(member);
    texts.set(member, before === undefined ? json : `${before},${json}`);
    room -= json.length;
    if (room < 0) return undefined;
  }
  return new Map([...texts].map(([member, text]) => [member, textPart(text, level)]));
}
