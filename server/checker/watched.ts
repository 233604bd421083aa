import {formatEndpoint} from '../../protocol/address.ts';
import {neighbourhoodOf} from '../../protocol/ip.ts';
import type {Check, Server} from '../model/server.ts';
import {type Family, familyOf} from './cut-off.ts';
import type {ProbeTarget} from './probe.ts';

/** What a checker keeps of one server. */
export interface Watched extends ProbeTarget {
  endpoint: string;
  family: Family;
  neighbourhood: string;
  gamePort: number | undefined;
  isRoom: boolean;
  isDescribedByAnswers?: boolean | undefined;
  /** The verdict that the database has. */
  stored: Check;
  /** Whether an answer has named this very server's port as its game port. */
  hasStatedOwnPort: boolean;
  isOwn: boolean;
  /** Whether its last check failed; undefined until this checker has asked it. */
  isSilent: boolean | undefined;
  isInFlight: boolean;
  askedMs: number;
  failures: number;
}

export function toWatched({endpoint, listing, check}: Server, target: ProbeTarget): Watched {
  return {
    endpoint,
    ...target,
    family: familyOf(target.host),
    neighbourhood: neighbourhoodOf(target.host),
    gamePort: listing.Port,
    isRoom: listing.Room !== undefined,
    stored: check,
    hasStatedOwnPort: false,
    isOwn: false,
    isSilent: undefined,
    isInFlight: false,
    askedMs: -Infinity,
    failures: 0,
  };
}

export function isSameTarget({stored, protocol, port}: Watched, {check, listing}: Server): boolean {
  return (
    stored.targetVersion === check.targetVersion &&
    protocol === listing.QueryProtocol &&
    port === listing.SQPPort
  );
}

/**
 * Whether an answer that states the game port `stated` comes from another server, which has taken over the query
 * port. A different port alone does not show that, because a router may forward one port to another.
 */
export function isAnotherServersAnswer(
  server: Watched,
  stated: number | undefined,
  all: Map<string, Watched>,
): boolean {
  // For such a server, the answers are what says which game port it has.
  if (server.isDescribedByAnswers) return false;
  if (stated === undefined || stated === server.gamePort) return false;
  return server.hasStatedOwnPort || all.get(formatEndpoint(server.host, stated))?.port === server.port;
}
