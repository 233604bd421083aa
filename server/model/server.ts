import type {Counts, ListedFields} from '../../protocol/fields.ts';
import type {CheckStatus, ListEntry} from '../../protocol/list.ts';
import {isQueryProtocol, type QueryProtocol, transportOf} from '../../protocol/query-protocols.ts';
import type {NameClaim, NameFinding} from './host-name.ts';

/** The fields that a server posted, and what the master knows from its address. */
export type Listing = Omit<ListedFields, 'QueryProtocol'> &
  Pick<ListEntry, 'IP' | 'Country' | 'InDetails' | 'QueryProtocol'>;

/** Which rule keeps a server on the list. */
export type Lifetime =
  /** Its last post was a plain heartbeat. */
  | 'timed'
  /** Its last post was `mapLoad`. */
  | 'event'
  /** Its last post was `mapEnd`. */
  | 'ended'
  /** It answered the challenge of the Quake 3 master protocol. */
  | 'challenged'
  /** It was taken from the primary's list. */
  | 'copy'
  /** The operator added it with `muster track`. */
  | 'tracked'
  /** A `shutdown` came without its Secret, and the checker is finding out whether it has gone. */
  | 'leaving'
  /** It has shut down, and is remembered so that a stale copy cannot bring it back. */
  | 'stopped';

/** What the answers of a server that `isDescribedByAnswers` tell the list, besides its counts. */
// prettier-ignore
export const DESCRIBING_FIELDS = [
  'Port', 'Name', 'Game', 'Version', 'Map', 'Mode', 'Region', 'HasPassword', 'Description', 'Tags', 'Custom',
] as const;

export type LiveFields = Counts & Partial<Pick<ListedFields, (typeof DESCRIBING_FIELDS)[number]>>;

/** What the checker found out. */
export interface Check {
  /** Changes with the protocol or port that is asked, so that a late answer from the old one is ignored. */
  targetVersion: number;
  status: CheckStatus;
  /** What the server's last answer said, which the list shows in place of the posted values. */
  liveFields?: LiveFields | undefined;
}

/** One game server at one address. Servers that share an `id` are listed as one entry. */
export interface Server {
  /** Its key, which `endpointOf` makes from the address that it posts from, its `Port` and its `Room`. */
  endpoint: string;
  id: string;
  hasSecret: boolean;
  /** The units that the caps count: both are the IPv4 address, or else the IPv6 /48 and /64. */
  site: string;
  network: string;
  /** The name of its game's section, if its `Game` has one. */
  game?: string | undefined;
  listing: Listing;
  /** A copy has none, since the primary has verified its name. */
  nameClaim?: NameClaim | undefined;
  /** Whether the checker keeps its name, map and the like current, and not only its counts. */
  isDescribedByAnswers?: boolean;
  /** The most that its listing takes in list.json. */
  listedBytes: number;
  detailsRevision?: number | undefined;
  /** A hash of the fields that `InDetails` names, which shows whether they are still changing. */
  movedRevision?: number | undefined;
  /** A hash of the whitelisted key that it posted. */
  keyHash?: string | undefined;
  isOfficialOnPrimary: boolean;
  /** For a copy, the Epoch of the last list of the primary's that held it. */
  primaryEpoch?: string | undefined;
  lifetime: Lifetime;
  postedMs: number;
  /** For how long after its last post it stays because it is not offline. */
  keptByAnswersMs: number;
  /** When it left the list, if it is still remembered. */
  hiddenMs?: number | undefined;
  /** Since when the list has shown the same number of players, if that is more than 0. */
  playersSinceMs?: number | undefined;
  /** Only an `Unlisted` server has one. */
  joinCode?: string | undefined;
  check: Check;
}

/** All of a server that does not depend on its past. */
export type Posted = Omit<
  Server,
  'postedMs' | 'keptByAnswersMs' | 'hiddenMs' | 'playersSinceMs' | 'joinCode' | 'check'
>;

/** A game's part of the list. */
export interface Quota {
  /** It may have this many servers even when other games have filled the list. */
  places: number;
  /** Whether it may have no more than that. */
  isLimit: boolean;
}

interface AnyPost {
  /** For a post from a web page, the games whose servers it may change. */
  onlyGames?: string[] | undefined;
}

/** An admitted heartbeat, or a copy from the primary's list. */
export interface StatusPost extends AnyPost {
  server: Posted;
  /** The JSON of its `Details`. A copy leaves them out if this `detailsRevision` is stored already. */
  details?: string | undefined;
  /** Its status if it cannot be asked. Default: online. */
  assumedStatus?: CheckStatus | undefined;
  /** Undefined if it claims no name, or the name has not been looked up yet. */
  nameFinding?: NameFinding | undefined;
  quota?: Quota | undefined;
  /** Its game has `keyRequired` and it has no key, so it is listed only if the primary has seen one. */
  lacksKey?: boolean;
  /** Whether its address is in `hostingRanges`. */
  isHosting: boolean;
  /** About how much there is to store. */
  bytes: number;
}

export interface ShutdownPost extends AnyPost {
  /** `id` is that of the Secret which came with the shutdown, if one did. */
  shutdown: {endpoint: string; id?: string | undefined};
}

export type Post = StatusPost | ShutdownPost;

export function isListed(server: Server | undefined): server is Server {
  return server !== undefined && server.hiddenMs === undefined;
}

/** An `Unlisted` server goes through the same lifecycle as any other, but is in no published file. */
export function isPublished(server: Server | undefined): server is Server {
  return isListed(server) && !server.listing.Unlisted;
}

/** Its listing, with what its last answer said in place of the posted values. */
export function shownFields({listing, check}: Posted & Partial<Server>): Listing {
  return check?.liveFields && !listing.KeepCounts ? {...listing, ...check.liveFields} : listing;
}

/** What the checker asks; nothing if the server cannot be asked. */
export function targetOf({
  listing,
}: Posted): {host: string; port: number; protocol: QueryProtocol; hostname?: string} | undefined {
  const {IP: host, SQPPort: port, QueryProtocol: protocol} = listing;
  return host && port && isQueryProtocol(protocol) && transportOf(protocol) !== 'none'
    ? {host, port, protocol, hostname: listing.Hostname}
    : undefined;
}

export function isOfficial(server: Pick<Server, 'keyHash' | 'isOfficialOnPrimary'>): boolean {
  return server.keyHash !== undefined || server.isOfficialOnPrimary;
}

/** Whether a server is of none of the games that a web page may post for. */
export function isForeign({game}: Posted, onlyGames: AnyPost['onlyGames']): boolean {
  return onlyGames !== undefined && !onlyGames.some((name) => name === game);
}
