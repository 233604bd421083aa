// Every rule on when a server is listed, hidden, kept or removed. docs/architecture.md has them as a table.
// Each function whose name starts with "after" gives the server as it is then, or undefined if it is removed.
import type {CheckStatus} from '../../protocol/list.ts';
import {type NameClaim, type NameFinding, withClaim} from './host-name.ts';
import type {Games} from './games.ts';
import {
  type Check,
  isListed,
  isOfficial,
  type Lifetime,
  type Posted,
  type Server,
  targetOf,
} from './server.ts';

const DAY_MS = 24 * 60 * 60_000;
const KEPT_BY_ANSWERS_MS: Record<Lifetime, number> = {
  timed: 0,
  event: DAY_MS,
  ended: DAY_MS,
  // Such a server posts every five minutes, and two heartbeats in a row may be lost.
  challenged: 16 * 60_000,
  copy: 36_500 * DAY_MS,
  tracked: 0,
  leaving: 0,
  stopped: 0,
};
export const LONG_MATCH_MS = 60 * 60_000;
const KEEP_PROBING_AFTER_DELISTING_MS = 10 * 60_000;
const KEEP_UNANSWERED_NAME_MS = 60 * 60_000;
/** This is less than a timeout, so that a server that restarts with a new Secret is back within one. */
const OWNERSHIP_TIMEOUTS = 0.75;

export interface Circumstances {
  nowMs: number;
  timeoutMs: number;
  isSecondTier: boolean;
  /** Whether a checker is running, and can reach the network. */
  hasChecker: boolean;
  /** A `targetVersion` that no earlier check has had. */
  nextVersion: number;
}

/** For how much longer a server is reserved for its Secret, against a post with the ID `id`. 0 means not at all. */
export function reservedForMs(server: Server, id: string | undefined, now: Circumstances): number {
  if (server.lifetime === 'tracked') return Infinity;
  if (!server.hasSecret || server.id === id || !isListed(server)) return 0;
  return Math.max(0, server.postedMs + OWNERSHIP_TIMEOUTS * now.timeoutMs - now.nowMs);
}

/** `assumedStatus` is the status of a server that cannot be asked. */
export function afterPost(
  server: Server | undefined,
  post: Posted,
  now: Circumstances,
  assumedStatus: CheckStatus = 'online',
): Server {
  const isSameId = server?.id === post.id;
  const isCopy = post.lifetime === 'copy';
  if (post.lifetime === 'challenged' && isListed(server) && postsOverHttp(server)) return server;
  if (isCopy && server && outranksCopy(server)) {
    // The server's own post wins, but only the primary has seen its key.
    return {...server, isOfficialOnPrimary: isSameId && post.isOfficialOnPrimary};
  }
  return {
    ...post,
    isOfficialOnPrimary: isCopy ? post.isOfficialOnPrimary : isSameId && server.isOfficialOnPrimary,
    postedMs: now.nowMs,
    keptByAnswersMs: keptByAnswersMs(post),
    check: checkAfterPost(server, post, now, assumedStatus),
  };
}

function checkAfterPost(
  server: Server | undefined,
  post: Posted,
  now: Circumstances,
  assumed: CheckStatus,
): Check {
  const isAskedAsBefore = server && server.lifetime !== 'stopped' && hasSameTarget(server, post);
  if (!isAskedAsBefore || (!canBeAsked(post) && server.check.status !== assumed))
    return {targetVersion: now.nextVersion, status: canBeAsked(post) ? 'pending' : assumed};
  // The last answer is older than the post. It stays only if a checker renews it, and the post is no answer itself.
  const keepsAnswer = now.hasChecker && post.lifetime !== 'challenged';
  return keepsAnswer || !server.check.liveFields ? server.check : {...server.check, liveFields: undefined};
}

/** Anyone can have a server challenged, which must not undo its own key, `Unlisted` or `HideAddress`. */
function postsOverHttp({lifetime}: Server): boolean {
  return ['timed', 'event', 'ended'].includes(lifetime);
}

function keptByAnswersMs(server: Posted): number {
  return answersForItself(server) ? KEPT_BY_ANSWERS_MS[server.lifetime] : 0;
}

/** A post as it is listed, given what is known of its name. With no new answer, the server's last proof holds. */
export function namedPost(
  server: Server | undefined,
  post: Posted,
  finding: NameFinding | undefined,
): Posted {
  const claim = post.nameClaim;
  if (!claim) return post;
  if (finding?.kind === 'verified') return verified(post, claim, finding, server?.listing.IP);
  const last = server?.id === post.id ? server.nameClaim : undefined;
  const isStillProven =
    last?.hostname === claim.hostname && (last.proof !== 'key' || post.keyHash !== undefined);
  return isStillProven && finding?.kind !== 'refuted' ? withClaim(post, last, server?.listing) : post;
}

/** A lookup between posts. */
export function afterLookup(server: Server, finding: NameFinding, now: Circumstances): Server {
  const claim = server.nameClaim;
  if (!claim) return server;
  if (finding.kind === 'verified')
    return moved(server, verified(server, claim, finding, server.listing.IP), now);
  if (!claim.proof) return server;
  const {unansweredSinceMs = now.nowMs} = claim;
  if (finding.kind === 'unanswered' && now.nowMs - unansweredSinceMs < KEEP_UNANSWERED_NAME_MS)
    return {...server, nameClaim: {...claim, unansweredSinceMs}};
  return unnamed(server, claim, now);
}

export function afterKeyRevoked(server: Server, now: Circumstances): Server {
  const claim = server.nameClaim;
  return {...(claim?.proof === 'key' ? unnamed(server, claim, now) : server), keyHash: undefined};
}

/** A tracked server cannot post itself back when its ban ends, so it is only hidden. */
export function afterBan(server: Server, {nowMs}: Circumstances): Server | undefined {
  return server.lifetime === 'tracked' ? {...server, hiddenMs: server.hiddenMs ?? nowMs} : undefined;
}

/** A tracked server is also listed by its own post, so the tracked entry is hidden until that post is gone. */
export function afterPostingItself(server: Server, {nowMs}: Circumstances): Server {
  return server.lifetime === 'tracked' ? {...server, hiddenMs: server.hiddenMs ?? nowMs} : server;
}

export function afterUntracking(server: Server): Server | undefined {
  return server.lifetime === 'tracked' ? undefined : server;
}

/** A review found no ban on the server. One that is tracked never posts, so it counts as seen while it answers. */
export function afterReview(server: Server, {nowMs}: Circumstances): Server {
  if (server.lifetime !== 'tracked') return server;
  return {
    ...server,
    hiddenMs: undefined,
    postedMs: server.check.status === 'online' ? nowMs : server.postedMs,
  };
}

/** A name with several addresses keeps the server at `lastIP` while that is one of them. */
function verified<One extends Posted>(
  server: One,
  claim: NameClaim,
  {proof, locations}: NameFinding & {kind: 'verified'},
  lastIP: string | undefined,
): One {
  const location = locations.find(({IP}) => IP === lastIP) ?? locations[0];
  return withClaim(server, {...claim, proof, unansweredSinceMs: undefined}, location);
}

function unnamed(server: Server, claim: NameClaim, now: Circumstances): Server {
  return moved(server, withClaim(server, {...claim, proof: undefined, unansweredSinceMs: undefined}), now);
}

function moved(before: Server, after: Server, now: Circumstances): Server {
  if (hasSameTarget(before, after) || !canBeAsked(after)) return after;
  const liveFields = lastDescription(before);
  return {...after, check: {targetVersion: now.nextVersion, status: 'pending', liveFields}};
}

/** A server that its answers describe keeps its last name and map while there is no answer, but not its counts. */
function lastDescription({isDescribedByAnswers, check}: Server): Check['liveFields'] {
  if (!isDescribedByAnswers || !check.liveFields) return undefined;
  const description = {...check.liveFields};
  delete description.Players;
  delete description.Bots;
  return description;
}

export function outranksCopy(server: Server): boolean {
  return ['stopped', 'tracked'].includes(server.lifetime) || (server.lifetime !== 'copy' && isListed(server));
}

/**
 * Two servers name one query port, where only one process can answer. If this one's match has ended, the answers
 * are taken to be the other's. If it is in a match, it may have crashed or may share the other's process, so the
 * answers keep it only for as long as a match can be expected to last.
 */
export function afterSharingQueryPort(server: Server, other: Server): Server {
  const isShared =
    server.site === other.site && hasSameTarget(server, other) && server.listing.Port !== other.listing.Port;
  if (!isShared || !isListed(other) || other.postedMs === server.postedMs) return server;
  const isFollowed = other.postedMs > server.postedMs;
  if (server.lifetime === 'ended' && (isFollowed || other.lifetime !== 'ended'))
    return {...server, keptByAnswersMs: 0};
  if (!isFollowed || other.lifetime !== 'event' || server.keptByAnswersMs <= LONG_MATCH_MS) return server;
  return {...server, keptByAnswersMs: LONG_MATCH_MS};
}

export function afterShutdown(server: Server, {nowMs, isSecondTier}: Circumstances): Server | undefined {
  if (!isSecondTier) return undefined;
  return {...server, lifetime: 'stopped', keptByAnswersMs: 0, postedMs: nowMs, hiddenMs: nowMs};
}

/** A `shutdown` that lacks the server's Secret may be its own or a neighbour's, so the checker decides. */
export function afterUnprovenShutdown(server: Server): Server {
  return canBeAsked(server) ? {...server, lifetime: 'leaving', keptByAnswersMs: 0} : server;
}

/** The games' sections may have changed since the server posted, or it may have lost its key. */
export function afterGameRules(server: Server, games: Games): Server | undefined {
  if (server.lifetime !== 'stopped' && games.brokenRule(server)) return undefined;
  const game = games.of(server.listing.Game)?.name;
  return game === server.game ? server : {...server, game};
}

export function afterPrimaryKeptIt(server: Server, now: Circumstances): Server {
  if (server.lifetime !== 'copy') return server;
  return {...server, postedMs: now.nowMs, keptByAnswersMs: keptByAnswersMs(server)};
}

/** The primary's list, whose Epoch is `primaryEpoch`, lacks the server. */
export function afterPrimaryLacksIt(server: Server, primaryEpoch: string): Server | undefined {
  if (server.lifetime !== 'copy') return {...server, isOfficialOnPrimary: false};
  if (server.primaryEpoch === primaryEpoch) return undefined;
  // In a new Epoch the primary has lost its data, and this copy may be the only record of a live server.
  return server.keptByAnswersMs > DAY_MS ? {...server, keptByAnswersMs: DAY_MS} : server;
}

export function isChecked(server: Server | undefined): server is Server {
  if (server?.lifetime === 'tracked') return isListed(server);
  return server !== undefined && server.lifetime !== 'stopped' && canBeAsked(server);
}

export function afterCheck(server: Server, check: Check, now: Circumstances): Server | undefined {
  if (!isChecked(server) || check.targetVersion !== server.check.targetVersion) return server;
  if (server.lifetime === 'leaving' && check.status === 'offline') return afterShutdown(server, now);
  if (check.status === 'online') return {...server, check, hiddenMs: undefined};
  return {...server, check: {...check, liveFields: lastDescription(server)}};
}

export function afterTimePassed(server: Server, {nowMs, timeoutMs}: Circumstances): Server | undefined {
  const silenceMs = nowMs - server.postedMs;
  if (silenceMs < timeoutMs || server.lifetime === 'tracked') return server;
  if (silenceMs >= server.keptByAnswersMs) return undefined;
  if (server.check.status !== 'offline') return server;
  if (server.hiddenMs === undefined) return {...server, hiddenMs: nowMs};
  return nowMs - server.hiddenMs < KEEP_PROBING_AFTER_DELISTING_MS ? server : undefined;
}

/** The clock moved by `gapMs` while no API was listening. That may be a step of the clock, so it does not count. */
export function afterUnwatchedTime(server: Server, gapMs: number): Server {
  if (server.keptByAnswersMs === 0) return server;
  return {
    ...server,
    keptByAnswersMs: Math.max(server.keptByAnswersMs + gapMs, Math.min(server.keptByAnswersMs, DAY_MS)),
    hiddenMs: server.hiddenMs && server.hiddenMs + gapMs,
  };
}

/** Whether a server is removed to make room for a newcomer, when its address or the whole list is full. */
export function givesWay(server: Server, {nowMs, timeoutMs}: Circumstances): boolean {
  if (server.lifetime === 'tracked') return false;
  if (!isListed(server)) return true;
  const isOver =
    server.lifetime === 'ended' || (server.lifetime === 'event' && nowMs - server.postedMs >= timeoutMs);
  const sharesQueryPort = answersForItself(server) && server.keptByAnswersMs <= LONG_MATCH_MS;
  return (isOver && sharesQueryPort) || (server.check.status === 'offline' && !isOfficial(server));
}

function canBeAsked(server: Posted): boolean {
  return targetOf(server) !== undefined;
}

/** An answer shows that a room's process is there, but not that the room is. */
function answersForItself(server: Posted): boolean {
  return canBeAsked(server) && server.listing.Room === undefined;
}

function hasSameTarget({listing: one}: Posted, {listing: other}: Posted): boolean {
  return one.IP === other.IP && one.QueryProtocol === other.QueryProtocol && one.SQPPort === other.SQPPort;
}
