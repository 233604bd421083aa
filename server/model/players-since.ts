import type {Server} from './server.ts';

/** Keeps `playersSinceMs` true across a change, so that moderators can find counts that never move. */
export function withPlayersSince(before: Server | undefined, after: Server, nowMs: number): Server {
  const players = playersOf(after);
  const sinceMs = before && playersOf(before) === players ? before.playersSinceMs : undefined;
  const playersSinceMs = players > 0 ? (sinceMs ?? nowMs) : undefined;
  return playersSinceMs === after.playersSinceMs ? after : {...after, playersSinceMs};
}

function playersOf({listing, check}: Server): number {
  return (listing.KeepCounts ? undefined : check.liveFields?.Players) ?? listing.Players ?? 0;
}
