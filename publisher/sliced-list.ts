import {formatTime, type ListHeader} from '../protocol/list.ts';
import {compressionLevel, joinParts, type Part, textPart} from './gzip-parts.ts';

const SLICE = {entries: 64, bytes: 48 * 1024};
/**
 * A slice is deflated with this much of the text before it as a dictionary. That keeps the file within 5% of one gzip
 * stream, where it would be 22% larger. In return, a change near the end of a slice also outdates the next one.
 */
const DICTIONARY_BYTES = 12 * 1024;
const MAX_WAITING_BYTES = 4 * 2 ** 20;

const SEPARATOR = ',\n';
const BETWEEN_SLICES = textPart(SEPARATOR);
const NOTHING = Buffer.alloc(0);
const END = textPart(']}\n');
const SEEN_LENGTH = seenSuffix(0).length;

interface Slice {
  /** The game of all its entries; undefined for those that are only in the root list. */
  game: string | undefined;
  slots: Slot[];
  bytes: number;
  /** The entries live here, outside the JavaScript heap. */
  plain: Buffer;
  /** The deflated slice, which is out of date unless it was made from the current `plain` and `dictionary`. */
  part: Part | undefined;
  /** The end of the slice before it, if that is of the same game and so comes before it in every list. */
  dictionary: Buffer;
}

interface Slot {
  slice: Slice;
  /** The entry's JSON, while it waits to be moved into its slice. */
  text: string | undefined;
  start: number;
  bytes: number;
  /** The address whose fields the entry shows. */
  endpoint: string;
  seenMs: number;
  seenChanged: boolean;
  /** Its share of the totals; undefined unless it is online. */
  players: number | undefined;
}

type EntryFacts = Pick<Slot, 'endpoint' | 'seenMs' | 'players'> & Pick<Slice, 'game'>;

export interface Totals {
  players: number;
  servers: number;
}

/**
 * The entries of `list.json`, in slices that are each serialised and deflated only when they change. A slice holds
 * only one game, so it serves both that game's list and the root's. A method that is given no game means the root.
 */
export class SlicedList {
  readonly #slots = new Map<string, Slot>();
  readonly #slices = new Set<Slice>();
  readonly #withRoom = new Set<Slice>();
  readonly #dirty = new Set<Slice>();
  #waitingBytes = 0;

  has(id: string): boolean {
    return this.#slots.has(id);
  }

  gameOf(id: string): string | undefined {
    return this.#slots.get(id)?.slice.game;
  }

  bytesOf(game?: string): number {
    return this.#slicesOf(game).reduce((sum, {bytes}) => sum + bytes, 0);
  }

  /** An entry's JSON, `LastSeen` included. */
  textOf(id: string, game?: string): string | undefined {
    const slot = this.#slots.get(id);
    if (!slot || !isOf(slot.slice, game)) return undefined;
    return slot.text ?? slot.slice.plain.toString('utf8', slot.start, slot.start + slot.bytes);
  }

  /** `json` is an entry without `LastSeen`. */
  set(id: string, json: string, {game, endpoint, seenMs, players}: EntryFacts): void {
    const text = json.slice(0, -1) + seenSuffix(seenMs);
    const bytes = Buffer.byteLength(text);
    if (this.gameOf(id) !== game) this.delete(id);
    let slot = this.#slots.get(id);
    if (!slot) {
      slot = {
        slice: this.#sliceWithRoom(game),
        text,
        start: 0,
        bytes: 0,
        endpoint,
        seenMs,
        seenChanged: false,
        players,
      };
      slot.slice.slots.push(slot);
      this.#slots.set(id, slot);
    }
    this.#resize(slot.slice, bytes - slot.bytes);
    slot.text = text;
    slot.bytes = bytes;
    slot.endpoint = endpoint;
    slot.seenMs = seenMs;
    slot.players = players;
    this.#waitingBytes += bytes;
    if (this.#waitingBytes > MAX_WAITING_BYTES) this.#settle();
  }

  delete(id: string): void {
    const slot = this.#slots.get(id);
    if (!slot) return;
    this.#slots.delete(id);
    slot.slice.slots.splice(slot.slice.slots.indexOf(slot), 1);
    this.#resize(slot.slice, -slot.bytes);
  }

  noteSeen(id: string, endpoint: string, seenMs: number): void {
    const slot = this.#slots.get(id);
    if (slot?.endpoint !== endpoint || slot.seenMs === seenMs) return;
    slot.seenMs = seenMs;
    slot.seenChanged = true;
    this.#dirty.add(slot.slice);
  }

  totals(game?: string): Totals {
    const totals = {players: 0, servers: 0};
    for (const {players} of this.#slicesOf(game).flatMap(({slots}) => slots)) {
      if (players === undefined) continue;
      totals.players += players;
      totals.servers++;
    }
    return totals;
  }

  /** The whole file. */
  render(header: ListHeader, game?: string): Part[] {
    this.#settle();
    const games = [...Map.groupBy(this.#slicesOf(game), (slice) => slice.game).values()];
    for (const slices of games) slices.forEach((slice, index) => follow(slice, slices[index - 1]));
    const slices = games.flat();
    const outdated = slices.filter(({plain, part}) => part?.plain !== plain);
    const level = compressionLevel(outdated.reduce((sum, {bytes}) => sum + bytes, 0));
    for (const slice of outdated) {
      const {plain, dictionary} = slice;
      const before = dictionary.length > 0 ? Buffer.concat([dictionary, BETWEEN_SLICES.plain]) : undefined;
      slice.part = textPart(plain, level, before);
    }
    const start = textPart(`${JSON.stringify(header).slice(0, -1)},"Servers":[\n`);
    return [
      start,
      ...joinParts(
        slices.flatMap(({part}) => part ?? []),
        BETWEEN_SLICES,
      ),
      END,
    ];
  }

  /** Renders the text of each slice that changed, and drops the slices that are now empty. */
  #settle(): void {
    for (const slice of this.#dirty) {
      if (slice.slots.length > 0) {
        slice.plain = renderSlice(slice);
      } else {
        this.#slices.delete(slice);
        this.#withRoom.delete(slice);
      }
    }
    this.#dirty.clear();
    this.#waitingBytes = 0;
  }

  #slicesOf(game: string | undefined): Slice[] {
    return [...this.#slices].filter((slice) => isOf(slice, game));
  }

  #sliceWithRoom(game: string | undefined): Slice {
    const known = [...this.#withRoom].find((slice) => slice.game === game);
    const slice = known ?? {game, slots: [], bytes: 0, plain: NOTHING, part: undefined, dictionary: NOTHING};
    this.#slices.add(slice);
    return slice;
  }

  #resize(slice: Slice, byteChange: number): void {
    slice.bytes += byteChange;
    this.#dirty.add(slice);
    if (slice.slots.length < SLICE.entries && slice.bytes < SLICE.bytes) this.#withRoom.add(slice);
    else this.#withRoom.delete(slice);
  }
}

function isOf(slice: Slice, game: string | undefined): boolean {
  return game === undefined || slice.game === game;
}

function follow(slice: Slice, previous: Slice | undefined): void {
  const dictionary = previous?.plain.subarray(-DICTIONARY_BYTES) ?? NOTHING;
  if (!dictionary.equals(slice.dictionary)) slice.part = undefined;
  slice.dictionary = dictionary;
}

function renderSlice({slots, bytes, plain: previous}: Slice): Buffer {
  const plain = Buffer.allocUnsafeSlow(bytes + (slots.length - 1) * SEPARATOR.length);
  let offset = 0;
  for (const slot of slots) {
    if (offset > 0) offset += plain.write(SEPARATOR, offset, 'latin1');
    if (slot.text === undefined) previous.copy(plain, offset, slot.start, slot.start + slot.bytes);
    else plain.write(slot.text, offset);
    slot.start = offset;
    offset += slot.bytes;
    if (slot.seenChanged) plain.write(seenSuffix(slot.seenMs), offset - SEEN_LENGTH, 'latin1');
    slot.text = undefined;
    slot.seenChanged = false;
  }
  return plain;
}

/** The suffix has the same length for any time, so that it can be overwritten in place. */
function seenSuffix(seenMs: number): string {
  return `,"LastSeen":"${formatTime(seenMs)}"}`;
}
