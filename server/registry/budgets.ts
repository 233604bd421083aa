import {BULKY_FIELDS} from '../../protocol/moved-fields.ts';
import {costlyChanges, extraBytesOf, patchBytesOf} from '../model/entry-size.ts';
import {isPublished, type Server, type StatusPost} from '../model/server.ts';
import {withBulkInDetails, withShortTexts, withTextsOf} from '../model/smaller-posts.ts';
import type {Edit} from './edit.ts';
import {type BudgetSettings, Ledger} from './ledger.ts';

/**
 * How far ahead of its rate of change an address may get with each kind of change, in whole budgets. What matters
 * least stops first, so churning descriptions leave room for new maps, and churning names for new servers.
 */
const CREDIT = {returningBulk: 0.5, bulk: 1.25, texts: 1.5, servers: 2};
const MOVABLE: string[] = [...BULKY_FIELDS, 'InDetails'];

/** Why a post is listed with less than it held, and which of its fields that affects. */
export interface Shortfall {
  cause: 'size' | 'change';
  fields: string[];
}

export type Fit =
  | {kind: 'fits'; post: StatusPost; changedBytes: number; shortfall?: Shortfall}
  /** Even the fields that every entry needs are too large. */
  | {kind: 'too large'}
  | {kind: 'too busy'; waitMs: number};

/** Keeps what each address puts into the list, and how fast it changes that, within its budgets for one edit. */
export class Budgets {
  readonly #edit: Edit;
  readonly #ledger: Ledger;

  constructor(edit: Edit, settings: BudgetSettings) {
    this.#edit = edit;
    this.#ledger = new Ledger(edit, settings);
  }

  /** Knowing all the edit's posts lets one round trip serve them all. Most need none. */
  expect(posts: StatusPost[]): Promise<void> {
    return this.#ledger.load(posts.filter((post) => !this.#isFree(post)).map(({server}) => server));
  }

  /** The fullest form of a post that its address's budgets allow. */
  async fit(whole: StatusPost): Promise<Fit> {
    if (this.#isFree(whole)) return {kind: 'fits', post: whole, changedBytes: 0};
    await this.#ledger.load([whole.server]);
    await this.#ledger.loadGame(whole, this.#growth(whole));
    const shown = this.#shownOf(whole);
    let post = this.#mayKeepBulk(whole) ? whole : withBulkInDetails(whole);
    if (!this.#hasRoom(post)) post = withShortTexts(post);
    if (!this.#hasRoom(post)) return {kind: 'too large'};
    let cause: Shortfall['cause'] = this.#hasRoom(whole) ? 'change' : 'size';
    if (shown && this.#waitMs(post, CREDIT.texts) > 0) {
      const unchanged = withTextsOf(shown.listing, post);
      if (this.#hasRoom(unchanged)) [post, cause] = [unchanged, 'change'];
    }
    // Moving fields out of the list is never refused.
    const isMove =
      shown && costlyChanges(shown.listing, post.server.listing).every((name) => MOVABLE.includes(name));
    const waitMs = isMove ? 0 : this.#waitMs(post, CREDIT.servers);
    if (waitMs > 0) return {kind: 'too busy', waitMs};
    const fields = costlyChanges(post.server.listing, whole.server.listing).filter(
      (name) => name !== 'InDetails',
    );
    return {
      kind: 'fits',
      post,
      changedBytes: this.#changedBytes(post),
      ...(fields.length > 0 && {shortfall: {cause, fields}}),
    };
  }

  charge({post, changedBytes}: Fit & {kind: 'fits'}): void {
    this.#ledger.charge(post, changedBytes);
  }

  save(): void {
    this.#ledger.save();
  }

  /** The primary has already fitted a copy into its own budgets, and a tracked server is the operator's choice. */
  #isFree(post: StatusPost): boolean {
    const {lifetime, listing} = post.server;
    if (lifetime === 'copy' || lifetime === 'tracked' || listing.Unlisted) return true;
    const shown = this.#shownOf(post);
    return (
      shown !== undefined && this.#growth(post) <= 0 && costlyChanges(shown.listing, listing).length === 0
    );
  }

  #mayKeepBulk(post: StatusPost): boolean {
    if (!this.#hasRoom(post)) return false;
    const shown = this.#shownOf(post);
    if (shown?.movedRevision !== undefined) {
      // Fields that are still changing would soon have to move out again.
      const isSteady = shown.movedRevision === withBulkInDetails(post).server.movedRevision;
      return isSteady && this.#waitMs(post, CREDIT.returningBulk) === 0;
    }
    const changes = shown ? costlyChanges(shown.listing, post.server.listing) : MOVABLE;
    return !changes.some((name) => MOVABLE.includes(name)) || this.#waitMs(post, CREDIT.bulk) === 0;
  }

  /** The server that players see now, if the post only changes it. */
  #shownOf({server: {endpoint, id}}: StatusPost): Server | undefined {
    const current = this.#edit.get(endpoint);
    return isPublished(current) && current.id === id ? current : undefined;
  }

  #growth({server}: StatusPost): number {
    return extraBytesOf(server) - extraBytesOf(this.#edit.get(server.endpoint));
  }

  #hasRoom(post: StatusPost): boolean {
    return this.#ledger.hasRoom(post, this.#growth(post));
  }

  #changedBytes(post: StatusPost): number {
    const shown = this.#shownOf(post);
    const {listing} = post.server;
    return (
      (shown && patchBytesOf(listing, costlyChanges(shown.listing, listing))) ??
      this.#ledger.entryBytesOf(post.server)
    );
  }

  #waitMs(post: StatusPost, credit: number): number {
    const changedBytes = this.#changedBytes(post);
    return changedBytes === 0 ? 0 : this.#ledger.waitMs(post, changedBytes, credit);
  }
}
