import {isIPv6} from '../../protocol/address.ts';
import {isOverFull} from '../../protocol/fields.ts';
import {CHECK_STATUSES, type ListedAddress} from '../../protocol/list.ts';
import type {Entry} from '../../publisher/feed.ts';
import {isListed, isOfficial, type Server} from './server.ts';

/**
 * The servers that make up the entry of one ID, best first. Anyone who learns a Secret can add an address to its
 * entry, so an official entry shows only the addresses that posted a key.
 */
export function shownServers(sameId: Server[]): Server[] {
  const listed = sameId.filter(isListed);
  return (listed.some(isOfficial) ? listed.filter(isOfficial) : listed).sort(byBestAddress);
}

/** Sorts online first, then IPv4, then the newest, since a server that moved leaves its old address behind. */
function byBestAddress(one: Server, other: Server): number {
  return (
    CHECK_STATUSES.indexOf(one.check.status) - CHECK_STATUSES.indexOf(other.check.status) ||
    Number(isIPv6(one.listing.IP)) - Number(isIPv6(other.listing.IP)) ||
    other.check.targetVersion - one.check.targetVersion ||
    (one.endpoint < other.endpoint ? -1 : 1)
  );
}

/** The one entry of the servers that share an ID. */
export function entryOf(best: Server, all: Server[] = []): Entry {
  const {id, listing, check, detailsRevision} = best;
  const entry: Entry = {
    ID: id,
    ...listing,
    ...check.liveFields,
    IsOfficial: isOfficial(best),
    SQPStatus: check.status,
  };
  if (isOverFull(entry)) entry.Players = entry.MaxPlayers;
  if (detailsRevision !== undefined) entry.DetailsRevision = detailsRevision;
  if (all.length > 1) entry.Addresses = all.map(addressOf);
  return entry;
}

/** Whether a player could notice the difference. */
export function looksDifferent(before: Server | undefined, after: Server | undefined): boolean {
  if (!isListed(before) || !isListed(after)) return isListed(before) !== isListed(after);
  if (before.check.targetVersion !== after.check.targetVersion) return true;
  return JSON.stringify(entryOf(before)) !== JSON.stringify(entryOf(after));
}

function addressOf(server: Server): ListedAddress {
  const {IP, Port, SQPPort} = server.listing;
  return {IP, Port, SQPPort, SQPStatus: server.check.status, ...(isOfficial(server) && {IsOfficial: true})};
}
