// How a server is stored. schema.sql explains the columns.
import type {CheckStatus} from '../../protocol/list.ts';
import type {NameClaim} from '../model/host-name.ts';
import {LONG_MATCH_MS} from '../model/lifecycle.ts';
import type {Lifetime, Listing, LiveFields, Server} from '../model/server.ts';

// prettier-ignore
export const SERVER_COLUMNS = [
  'id', 'site', 'network', 'listing', 'detailsRevision', 'keyHash', 'markedByPrimary', 'lifetime',
  'hiddenMs', 'queryProtocol', 'queryPort', 'targetStep', 'status', 'liveFields',
  'hasSecret', 'keptByAnswersMs', 'primaryEpoch', 'joinCode', 'nameClaim', 'describedByAnswers',
  'listedBytes', 'movedRevision', 'game', 'playersSinceMs',
] as const satisfies (keyof Row)[];

/** A row of `muster_servers`, joined with its row of `muster_last_posts`. */
export interface Row {
  endpoint: string;
  id: string;
  site: string;
  network: string;
  game: string;
  listing: string;
  listedBytes: number;
  detailsRevision: number;
  movedRevision: number;
  keyHash: string;
  markedByPrimary: number;
  lifetime: Lifetime;
  postedMs: number;
  hiddenMs: number;
  playersSinceMs: number;
  queryProtocol: string;
  queryPort: number;
  targetStep: number;
  status: CheckStatus;
  liveFields: string;
  hasSecret: number;
  keptByAnswersMs: number;
  primaryEpoch: string;
  joinCode: string;
  nameClaim: string;
  describedByAnswers: number;
}

/** In the feed, this comes before the name of a game that an entry has left. */
export const LEFT_GAME = '@';

/** `hint` is an index hint, in a comment that only MySQL reads. */
export function selectServers(condition: string, hint = ''): string {
  return `SELECT endpoint, postedMs, ${SERVER_COLUMNS.join()}
    FROM muster_servers ${hint} JOIN muster_last_posts USING (endpoint) WHERE ${condition}`;
}

/** Without the hint, MariaDB scans the whole table for each page of IDs while its statistics are out of date. */
export const SELECT_BY_ID = selectServers('id IN (?)', '/*! FORCE INDEX (id) */');

/** Conditions that narrow a search. The lifecycle still decides on each server that is found. */
export const IS_PUBLISHED = "hiddenMs = 0 AND joinCode = ''";
export const HAS_KEY = "keyHash <> ''";
export const HAS_GAME = "game <> ''";
export const IS_DESCRIBED_BY_ANSWERS = 'describedByAnswers = 1 AND hiddenMs = 0';
export const IS_TRACKED = "lifetime = 'tracked'";
export const IS_NAMED_OR_TRACKED = `nameClaim <> '' OR ${IS_TRACKED}`;
export const MAY_GIVE_WAY = `NOT (${IS_TRACKED}) AND (hiddenMs > 0 OR (lifetime IN ('event', 'ended') AND keptByAnswersMs <= ${LONG_MATCH_MS})
  OR (status = 'offline' AND keyHash = '' AND markedByPrimary = 0))`;

export function encode(server: Server): Row {
  const {listing, check} = server;
  return {
    endpoint: server.endpoint,
    id: server.id,
    site: server.site,
    network: server.network,
    game: server.game ?? '',
    listing: JSON.stringify(listing),
    listedBytes: server.listedBytes,
    detailsRevision: server.detailsRevision ?? 0,
    movedRevision: server.movedRevision ?? 0,
    keyHash: server.keyHash ?? '',
    markedByPrimary: Number(server.isOfficialOnPrimary),
    lifetime: server.lifetime,
    postedMs: server.postedMs,
    hiddenMs: server.hiddenMs ?? 0,
    playersSinceMs: server.playersSinceMs ?? 0,
    queryProtocol: listing.QueryProtocol,
    queryPort: listing.SQPPort ?? 0,
    targetStep: check.targetVersion,
    status: check.status,
    liveFields: check.liveFields ? JSON.stringify(check.liveFields) : '',
    hasSecret: Number(server.hasSecret),
    keptByAnswersMs: server.keptByAnswersMs,
    primaryEpoch: server.primaryEpoch ?? '',
    joinCode: server.joinCode ?? '',
    nameClaim: server.nameClaim ? JSON.stringify(server.nameClaim) : '',
    describedByAnswers: server.isDescribedByAnswers ? 1 : 0,
  };
}

export function decode(row: Row): Server {
  return {
    endpoint: row.endpoint,
    id: row.id,
    hasSecret: row.hasSecret !== 0,
    site: row.site,
    network: row.network,
    game: row.game || undefined,
    listing: JSON.parse(row.listing) as Listing,
    listedBytes: row.listedBytes,
    detailsRevision: row.detailsRevision || undefined,
    movedRevision: row.movedRevision || undefined,
    keyHash: row.keyHash || undefined,
    isOfficialOnPrimary: row.markedByPrimary !== 0,
    lifetime: row.lifetime,
    primaryEpoch: row.primaryEpoch || undefined,
    postedMs: row.postedMs,
    keptByAnswersMs: row.keptByAnswersMs,
    hiddenMs: row.hiddenMs || undefined,
    playersSinceMs: row.playersSinceMs || undefined,
    joinCode: row.joinCode || undefined,
    nameClaim: row.nameClaim ? (JSON.parse(row.nameClaim) as NameClaim) : undefined,
    isDescribedByAnswers: row.describedByAnswers !== 0,
    check: {
      targetVersion: row.targetStep,
      status: row.status,
      liveFields: row.liveFields ? (JSON.parse(row.liveFields) as LiveFields) : undefined,
    },
  };
}
