import type {Counts, ListedFields} from '../../protocol/fields.ts';
import type {CheckStatus, ListEntry} from '../../protocol/list.ts';

/** The fields that a server posted, and what the master knows from its address. */
export type Listing = Omit<ListedFields, 'QueryProtocol'> &
  Pick<ListEntry, 'IP' | 'Country' | 'QueryProtocol'>;

/**
 * Which rule keeps a server on the list. Its last post was a `timed` heartbeat or a map `event`; or it is a `copy`
 * from the primary's list; or it has `stopped`, and is remembered so that such a copy cannot bring it back.
 */
export type Lifetime = 'timed' | 'event' | 'copy' | 'stopped';

/** What the checker found out. */
export interface Check {
  /** Changes with the protocol or port that is asked, so that a late answer from the old one is ignored. */
  targetVersion: number;
  status: CheckStatus;
  /** What the server's last answer said, which the list shows in place of the posted values. */
  liveFields?: Counts | undefined;
}

/** One game server at one address. Servers that share an `id` are listed as one entry. */
export interface Server {
  /** The address that it posts from and its `Port`, which together identify it. */
  endpoint: string;
  id: string;
  /** The units that the caps count: both are the IPv4 address, or else the IPv6 /48 and /64. */
  site: string;
  network: string;
  listing: Listing;
  detailsRevision?: number | undefined;
  /** A hash of the whitelisted key that it posted. */
  keyHash?: string | undefined;
  isOfficialOnPrimary: boolean;
  lifetime: Lifetime;
  postedMs: number;
  /** When it left the list, if it is still remembered. */
  hiddenMs?: number | undefined;
  check: Check;
}

/** All of a server that does not depend on its past. */
export type Posted = Omit<Server, 'postedMs' | 'hiddenMs' | 'check'>;

/** An admitted heartbeat, or a copy from the primary's list. */
export interface StatusPost {
  server: Posted;
  /** The JSON of its `Details`. A copy leaves them out if this `detailsRevision` is stored already. */
  details?: string | undefined;
  /** Whether its address is in `hostingRanges`. */
  isHosting: boolean;
  /** About how much there is to store. */
  bytes: number;
}

export interface ShutdownPost {
  shutdown: Pick<Server, 'endpoint'>;
}

export type Post = StatusPost | ShutdownPost;

export function isListed(server: Server | undefined): server is Server {
  return server !== undefined && server.hiddenMs === undefined;
}

export function isOfficial(server: Pick<Server, 'keyHash' | 'isOfficialOnPrimary'>): boolean {
  return server.keyHash !== undefined || server.isOfficialOnPrimary;
}
