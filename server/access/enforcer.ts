import {splitHostPort} from '../../protocol/address.ts';
import type {Registry} from '../registry/registry.ts';
import type {AccessFiles} from './access-files.ts';
import type {BanList} from './bans.ts';
import type {Whitelist} from './whitelist.ts';

/** Applies the whitelist and the bans to servers that are already listed, and may not post again for hours. */
export class Enforcer {
  readonly #files: AccessFiles;
  readonly #registry: Registry;
  #appliedWhitelist: Whitelist | undefined;
  #appliedBans: BanList | undefined;

  constructor(files: AccessFiles, registry: Registry) {
    this.#files = files;
    this.#registry = registry;
  }

  /** Costs nothing unless a file was read anew. */
  async apply(): Promise<void> {
    const {whitelist, bans} = this.#files;
    if (bans !== this.#appliedBans && !bans.isEmpty) {
      await this.#registry.removeWhere(
        ({endpoint, id}) =>
          (bans.ofServer(endpoint, id) ?? bans.ofAddress(splitHostPort(endpoint)?.host ?? '')) !== undefined,
      );
    }
    this.#appliedBans = bans;
    if (whitelist !== this.#appliedWhitelist)
      await this.#registry.revokeKeys((keyHash) => whitelist.hasHash(keyHash));
    this.#appliedWhitelist = whitelist;
  }
}
