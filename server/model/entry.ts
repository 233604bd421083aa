import {isIPv6} from '../../protocol/address.ts';
import {isOverFull} from '../../protocol/fields.ts';
import {ADDRESS_FIELDS, CHECK_STATUSES, type ListedAddress} from '../../protocol/list.ts';
import {changedFields} from '../../publisher/change-log.ts';
import type {Entry} from '../../publisher/feed.ts';
import {isOfficial, isPublished, type Server, shownFields} from './server.ts';

const HIDDEN_FIELDS = [...ADDRESS_FIELDS, 'QueryWebSocketPort', 'Hostname', 'Addresses'] as const;
const RANKING_FIELDS: string[] = ['ID', ...ADDRESS_FIELDS, 'HideAddress', 'IsOfficial', 'SQPStatus'];

/**
 * The servers that make up the entry of one ID, best first. Anyone who learns a Secret can add an address to its
 * entry, so an official entry shows only the addresses that posted a key. An entry that hides one address hides all.
 */
export function shownServers(sameId: Server[]): Server[] {
  const trusted = sameId.some(isOfficial) ? sameId.filter(isOfficial) : sameId;
  const hiding = trusted.filter(({listing}) => listing.HideAddress);
  return withoutRepeats((hiding.length > 0 ? hiding : trusted).toSorted(byBestAddress));
}

/** A host name can lead several senders, and a copy, to one address. It is shown once, and as it was posted here. */
function withoutRepeats(servers: Server[]): Server[] {
  const byAddress = Map.groupBy(servers, ({endpoint, listing: {IP, Port}}) =>
    IP ? `${IP} ${Port}` : endpoint,
  );
  return [...byAddress.values()].flatMap(
    (same) => same.find(({lifetime}) => lifetime !== 'copy') ?? same.slice(0, 1),
  );
}

/** Sorts online first, then IPv4, then the newest, since a server that moved leaves its old address behind. */
function byBestAddress(one: Server, other: Server): number {
  // A copy that has no address comes after the server's own posts.
  const familyRank = ({listing: {IP}}: Server): number => (IP === undefined ? 2 : Number(isIPv6(IP)));
  return (
    CHECK_STATUSES.indexOf(one.check.status) - CHECK_STATUSES.indexOf(other.check.status) ||
    familyRank(one) - familyRank(other) ||
    other.check.targetVersion - one.check.targetVersion ||
    (one.endpoint < other.endpoint ? -1 : 1)
  );
}

/** The one entry of the servers that share an ID. */
export function entryOf(best: Server, all: Server[] = []): Entry {
  const {id, listing, check, detailsRevision} = best;
  const entry: Entry = {
    ID: id,
    ...shownFields(best),
    // An answer may not move a server to another game than the one that it was admitted to.
    ...(listing.Game !== undefined && {Game: listing.Game}),
    IsOfficial: isOfficial(best),
    SQPStatus: check.status,
  };
  if (isOverFull(entry)) entry.Players = entry.MaxPlayers;
  if (detailsRevision !== undefined) entry.DetailsRevision = detailsRevision;
  if (all.length > 1) entry.Addresses = all.flatMap(addressOf);
  return entry.HideAddress ? withoutAddress(entry) : entry;
}

export function withoutAddress(entry: Entry): Entry {
  const hiding = {...entry, HideAddress: true};
  for (const name of HIDDEN_FIELDS) delete hiding[name];
  return hiding;
}

/**
 * What a player could notice of a change: the fields that differ, if any. It is "any" if the change may alter which
 * servers make up an entry, or which of them is the best.
 */
export function visibleChange(before: Server | undefined, after: Server | undefined): string[] | 'any' {
  if (!isPublished(before) || !isPublished(after))
    return isPublished(before) === isPublished(after) ? [] : 'any';
  if (before.check.targetVersion !== after.check.targetVersion) return 'any';
  const names = changedFields(entryOf(before), entryOf(after));
  return names.some((name) => RANKING_FIELDS.includes(name)) ? 'any' : names;
}

function addressOf(server: Server): ListedAddress[] {
  const {IP, Port, SQPPort} = server.listing;
  if (!IP || !Port || !SQPPort) return [];
  return [{IP, Port, SQPPort, SQPStatus: server.check.status, ...(isOfficial(server) && {IsOfficial: true})}];
}
