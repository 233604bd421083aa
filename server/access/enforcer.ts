import type {Games} from '../model/games.ts';
import {afterBan, afterGameRules, afterKeyRevoked} from '../model/lifecycle.ts';
import type {Server} from '../model/server.ts';
import {readMovedFields} from '../registry/moved-fields.ts';
import type {Registry} from '../registry/registry.ts';
import {HAS_GAME, HAS_KEY, IS_DESCRIBED_BY_ANSWERS} from '../registry/rows.ts';
import type {Access} from './access.ts';
import {banOfServer} from './bans.ts';

/** A server that its answers describe can take a banned name without posting, so these are looked at this often. */
const RENAMING_SCAN_MS = 3000;

/**
 * Gives a function that applies changed bans, keys and games to the servers that are already listed, since those
 * may not post again for hours. With no ban on a name, it scans nothing unless a key or a ban has changed.
 */
export function enforcer(access: Access, registry: Registry, games: Games): () => Promise<void> {
  let applied: Partial<Pick<Access, 'whitelist' | 'bans'>> = {};
  let nextScanMs = 0;
  return async () => {
    // A new epoch may be a restored backup, which holds servers that have been banned or lost their key since.
    const epoch = registry.unvettedEpoch;
    if (epoch !== undefined) applied = {};
    // This comes after the epoch was read, so that the moderators' bans are those of that epoch.
    await access.refresh();
    const {whitelist, bans} = access;
    const areNew = bans !== applied.bans;
    if (areNew ? !bans.isEmpty : bans.hasNamePatterns && performance.now() > nextScanMs) {
      const whole =
        areNew && bans.hasNamePatterns ? await readMovedFields(registry.moderationSession) : undefined;
      const isBanned = (server: Server): boolean =>
        banOfServer(bans, whole?.(server) ?? server) !== undefined;
      const banned = (await registry.servers(areNew ? '1' : IS_DESCRIBED_BY_ANSWERS)).filter(isBanned);
      await registry.change(
        banned,
        (server, now) => (isBanned(server) ? afterBan(server, now) : server),
        'banned',
      );
      nextScanMs = performance.now() + RENAMING_SCAN_MS;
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
