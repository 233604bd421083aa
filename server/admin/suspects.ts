import type {SuspectGroup} from '../../protocol/admin.ts';
import {plainReading} from '../access/look-alikes.ts';
import {isListed, isOfficial, type Server, shownFields} from '../model/server.ts';
import {rangeOf} from './servers.ts';

const MANY_OF_ONE_NAME = 5;
const MANY_IN_ONE_RANGE = 10;
/** Players come and go between a heartbeat and a check, so a smaller difference means nothing. */
const SUSPECT_EXCESS = 5;
const UNMOVING_MS = 6 * 60 * 60_000;
const MAX_GROUPS_OF_A_KIND = 20;

type Suspects = Pick<SuspectGroup, 'suspicion' | 'shared'> & {servers: Server[]};

/** Servers that are worth a moderator's look. Each sign also has innocent causes, so nothing acts on these. */
export function findSuspects(all: Server[], nowMs: number): Suspects[] {
  const servers = all.filter((server) => isListed(server) && !isOfficial(server));
  const groups: Suspects[] = [
    ...crowds(servers, (server) => plainReading(stemOf(server)), MANY_OF_ONE_NAME).map(
      (same): Suspects => ({suspicion: 'same_name', shared: same.map(stemOf)[0], servers: same}),
    ),
    ...crowds(servers, rangeOf, MANY_IN_ONE_RANGE).map(
      (same): Suspects => ({suspicion: 'same_range', shared: same.map(rangeOf)[0], servers: same}),
    ),
    {suspicion: 'contradicted_count', servers: servers.filter(isContradicted)},
    {suspicion: 'unmoving_count', servers: servers.filter((server) => isUnmoving(server, nowMs))},
  ];
  return groups.filter((group) => group.servers.length > 0);
}

/** A server's name without a number at its end, since fakes are often numbered, as in "Free skins #12". */
function stemOf(server: Server): string {
  return shownFields(server).Name.replace(/(?<=[^\d\s#(])[\s#(]*\d+\)?$/, '');
}

/** The largest groups of servers that share a key. A server with several addresses counts once. */
function crowds(servers: Server[], keyOf: (server: Server) => string | undefined, least: number): Server[][] {
  return [...Map.groupBy(servers, keyOf)]
    .filter(([key, same]) => key !== undefined && new Set(same.map(({id}) => id)).size >= least)
    .map(([, same]) => same)
    .sort((one, other) => other.length - one.length)
    .slice(0, MAX_GROUPS_OF_A_KIND);
}

/** Whether it posts far more players than the checker finds. One that is offline has none. */
function isContradicted({listing, check, lifetime}: Server): boolean {
  // A server that posts only on events keeps its posted count for a whole match, unless that count is the listed one.
  if (lifetime !== 'timed' && !listing.KeepCounts) return false;
  const found = check.status === 'offline' ? 0 : check.liveFields?.Players;
  const posted = listing.Players ?? 0;
  return found !== undefined && posted >= Math.max(2 * found, found + SUSPECT_EXCESS);
}

function isUnmoving(server: Server, nowMs: number): boolean {
  return nowMs - (server.playersSinceMs ?? nowMs) >= UNMOVING_MS;
}
