import type {Registry} from '../registry/registry.ts';
import type {AccessFiles} from './access-files.ts';
import {type Ban, BanList} from './bans.ts';
import {readStoredBans} from './stored-bans.ts';
import type {Whitelist} from './whitelist.ts';

const POLL_MS = 900;

/** The keys and bans in force: those of the operator's files, and the moderators' bans in the database. */
export class Access {
  readonly #files: AccessFiles;
  readonly #registry: Registry;
  #stored: readonly Ban[] = [];
  #stamp = '';
  #nextPollMs = 0;
  #merged: {file: BanList; stored: readonly Ban[]; bans: BanList} | undefined;

  private constructor(files: AccessFiles, registry: Registry) {
    this.#files = files;
    this.#registry = registry;
  }

  static async open(files: AccessFiles, registry: Registry): Promise<Access> {
    const access = new Access(files, registry);
    await access.refresh();
    return access;
  }

  get whitelist(): Whitelist {
    return this.#files.whitelist;
  }

  /** This is the same object until a ban changes. */
  get bans(): BanList {
    const [file, stored] = [this.#files.bans, this.#stored];
    if (this.#merged?.file !== file || this.#merged.stored !== stored)
      this.#merged = {file, stored, bans: new BanList([...file.all, ...stored])};
    return this.#merged.bans;
  }

  /**
   * Reloads the moderators' bans if they may have changed. Every commit reads the stamp anyway, so a master that never
   * had a moderator makes no query here. Otherwise the stamp is polled, since commits can be seconds apart.
   */
  async refresh(): Promise<void> {
    const seemsCurrent = this.#registry.moderationStamp === this.#stamp;
    if (seemsCurrent && (this.#stamp === '' || performance.now() < this.#nextPollMs)) return;
    await this.reload();
  }

  /** Asks the database now whether the moderators' bans have changed. */
  async reload(): Promise<void> {
    const session = this.#registry.moderationSession;
    this.#nextPollMs = performance.now() + POLL_MS;
    const [state] = await session.query<{stamp: string}>('SELECT moderationStamp AS stamp FROM muster_state');
    if (!state || state.stamp === this.#stamp) return;
    // The stamp was read first, so a ban that comes in between is only loaded once more.
    this.#stored = await readStoredBans(session);
    this.#stamp = state.stamp;
  }
}
