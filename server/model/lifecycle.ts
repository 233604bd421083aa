// Every rule on when a server is listed, hidden, kept or removed. docs/architecture.md has them as a table.
// Each function gives the server as it is afterwards, or undefined if it is removed.
import {type Check, isListed, isOfficial, type Lifetime, type Posted, type Server} from './server.ts';

/** For how long after its last post a server stays because it is not offline. */
export const KEPT_BY_ANSWERS_MS: Record<Lifetime, number> = {
  timed: 0,
  event: 24 * 60 * 60_000,
  copy: Number.MAX_SAFE_INTEGER,
  stopped: 0,
};
const KEEP_PROBING_AFTER_DELISTING_MS = 10 * 60_000;

export interface Circumstances {
  nowMs: number;
  timeoutMs: number;
  isSecondTier: boolean;
  /** A `targetVersion` that no earlier check has had. */
  nextVersion: number;
}

export function afterPost(server: Server | undefined, post: Posted, now: Circumstances): Server {
  const isSameId = server?.id === post.id;
  const isCopy = post.lifetime === 'copy';
  if (isCopy && server && outranksCopy(server)) {
    // The server's own post wins, but only the primary has seen its key.
    return {...server, isOfficialOnPrimary: isSameId && post.isOfficialOnPrimary};
  }
  const isSameTarget =
    server?.lifetime !== 'stopped' &&
    server?.listing.QueryProtocol === post.listing.QueryProtocol &&
    server.listing.SQPPort === post.listing.SQPPort;
  return {
    ...post,
    isOfficialOnPrimary: isCopy ? post.isOfficialOnPrimary : isSameId && server.isOfficialOnPrimary,
    postedMs: now.nowMs,
    check: isSameTarget ? server.check : {targetVersion: now.nextVersion, status: 'pending'},
  };
}

export function outranksCopy(server: Server): boolean {
  return server.lifetime === 'stopped' || (server.lifetime !== 'copy' && isListed(server));
}

export function afterShutdown(server: Server, {nowMs, isSecondTier}: Circumstances): Server | undefined {
  return isSecondTier ? {...server, lifetime: 'stopped', postedMs: nowMs, hiddenMs: nowMs} : undefined;
}

export function afterPrimaryKeptIt(server: Server, {nowMs}: Circumstances): Server {
  return server.lifetime === 'copy' ? {...server, postedMs: nowMs} : server;
}

export function afterPrimaryDroppedIt(server: Server): Server | undefined {
  return server.lifetime === 'copy' ? undefined : {...server, isOfficialOnPrimary: false};
}

export function isChecked(server: Server | undefined): server is Server {
  return server !== undefined && server.lifetime !== 'stopped';
}

export function afterCheck(server: Server, check: Check): Server {
  if (!isChecked(server) || check.targetVersion !== server.check.targetVersion) return server;
  return {...server, check, hiddenMs: check.status === 'online' ? undefined : server.hiddenMs};
}

export function afterTimePassed(server: Server, {nowMs, timeoutMs}: Circumstances): Server | undefined {
  const silenceMs = nowMs - server.postedMs;
  if (silenceMs < timeoutMs) return server;
  if (silenceMs >= KEPT_BY_ANSWERS_MS[server.lifetime]) return undefined;
  if (server.check.status !== 'offline') return server;
  if (server.hiddenMs === undefined) return {...server, hiddenMs: nowMs};
  return nowMs - server.hiddenMs < KEEP_PROBING_AFTER_DELISTING_MS ? server : undefined;
}

/** Whether a server is removed to make room for a newcomer, when its address or the whole list is full. */
export function givesWay(server: Server, full: 'address' | 'list'): boolean {
  return !isListed(server) || (full === 'list' && server.check.status === 'offline' && !isOfficial(server));
}
