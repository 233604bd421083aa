// What the moderators' API takes and gives. docs/moderation.md describes it.
import type {ListEntry} from './list.ts';

export const MAX_REASON_LENGTH = 500;
export const AUDIT_PAGE_SIZE = 100;

/** One server at one address, with what the public list leaves out. */
export interface AdminServer {
  /** The entry that this address alone would have. */
  entry: ListEntry;
  /** Where it posts from, or else where it is listed. Absent for the copy of a server that hides its address. */
  address?: string;
  port?: number;
  /** The /24 or /48 around `address`. */
  range?: string;
  hostname?: string;
  lifetime: string;
  /** False if it is off the list but still remembered. */
  isListed: boolean;
  /** What its last heartbeat said, which the checker's count replaces in `entry`. */
  postedPlayers?: number;
  /** The label of the key that it posted, or else the key's fingerprint. */
  key?: string;
}

/** `servers` may be cut short; the counts are not. */
export interface ServerSelection {
  total: number;
  official: number;
  servers: AdminServer[];
}

export const SUSPICIONS = ['same_name', 'same_range', 'contradicted_count', 'unmoving_count'] as const;

export interface SuspectGroup extends ServerSelection {
  suspicion: (typeof SUSPICIONS)[number];
  /** The name or the range that the servers share. */
  shared?: string;
}

export interface AdminBan {
  /** A ban of `bans.json` has no `id`, `moderator` or `addedAt`, and only the operator can lift it. */
  id?: number;
  target: string;
  reason?: string;
  until?: string;
  moderator?: string;
  addedAt?: string;
}

export const AUDIT_ACTIONS = ['sign_in', 'ban', 'lift', 'add_moderator', 'remove_moderator'] as const;

export interface AuditEntry {
  id: number;
  at: string;
  /** Absent for what the operator did with `muster admin`. */
  moderator?: string;
  /** The address that the moderator's request came from. */
  address?: string;
  action: (typeof AUDIT_ACTIONS)[number];
  /** A ban's target, or a moderator's name. */
  target?: string;
  reason?: string;
  until?: string;
  /** How many servers a ban hit, and the names of the first few. */
  hits?: number;
  names?: string[];
}

export interface AdminKey {
  fingerprint: string;
  label?: string;
  lastUsed?: string;
}
