import type {Games} from '../model/games.ts';
import {afterBan, afterGameRules, afterKeyRevoked} from '../model/lifecycle.ts';
import type {Server} from '../model/server.ts';
import type {Registry} from '../registry/registry.ts';
import {HAS_GAME, HAS_KEY} from '../registry/rows.ts';
import type {AccessFiles} from './access-files.ts';
import {banOfServer} from './bans.ts';

/**
 * Gives a function that applies changed bans, keys and games to the servers that are already listed, since those
 * may not post again for hours. It costs nothing unless a file was read anew.
 */
export function enforcer(files: AccessFiles, registry: Registry, games: Games): () => Promise<void> {
  let applied: Partial<Pick<AccessFiles, 'whitelist' | 'bans'>> = {};
  return async () => {
    const {whitelist, bans} = files;
    // A new epoch may be a restored backup, which holds servers that have been banned or lost their key since.
    const epoch = registry.unvettedEpoch;
    if (epoch !== undefined) applied = {};
    if (bans !== applied.bans && !bans.isEmpty) {
      const isBanned = (server: Server): boolean => banOfServer(bans, server) !== undefined;
      const banned = (await registry.servers('1')).filter(isBanned);
      await registry.change(
        banned,
        (server, now) => (isBanned(server) ? afterBan(server, now) : server),
        'banned',
      );
    }
    if (whitelist !== applied.whitelist) {
      const isRevoked = ({keyHash}: Server): boolean => keyHash !== undefined && !whitelist.hasHash(keyHash);
      const revoked = (await registry.servers(HAS_KEY)).filter(isRevoked);
      await registry.change(revoked, (server, now) =>
        isRevoked(server) ? afterKeyRevoked(server, now) : server,
      );
      // The games change only at a start, when the whitelist is new too.
      const affected = (await registry.servers(games.all.length > 0 ? '1' : HAS_GAME)).filter(
        (server) => afterGameRules(server, games) !== server,
      );
      await registry.change(affected, (server) => afterGameRules(server, games), 'not_allowed');
    }
    applied = {whitelist, bans};
    if (epoch !== undefined) await registry.noteVetted(epoch);
  };
}
