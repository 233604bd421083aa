// What a server's entry costs the players who download it, in bytes.
import {changedFields, MAX_PATCH_LENGTH, patchesOf} from '../../publisher/change-log.ts';
import type {NameClaim} from './host-name.ts';
import type {Listing} from './server.ts';

/** An entry of up to this size always has room in the list. Only the bytes beyond it must be shared out. */
export const ASSURED_BYTES = 2048;

/** These fields are short and change all the time. Changing them is free, and never alters an entry's size. */
const COUNTS = {
  Players: undefined,
  MaxPlayers: undefined,
  Bots: undefined,
  PlayersLastRound: undefined,
  HasPassword: undefined,
};
/** The most that those fields take, with the ones that the master adds, such as `ID` and `LastSeen`. */
const FIXED_BYTES = 230;
const LONGEST_IP = 'ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff';
/** The most that one item of `Addresses` takes. */
export const ADDRESS_BYTES = 130;
/** The `ID` that starts a patch in a change file. */
const PATCH_BYTES = 26;
/** A change to one of these can make another of the entry's addresses the best, and so replace all its fields. */
const ADDRESS_NAMES = ['IP', 'Port', 'SQPPort', 'QueryProtocol', 'HideAddress'];

/** The most that a listing takes in list.json. A name that it claims counts, since that may be verified at any time. */
export function listedBytesOf(listing: Listing, claim: NameClaim | undefined): number {
  if (listing.Unlisted) return 0;
  const named = claim && {Hostname: claim.hostname, IP: LONGEST_IP};
  return FIXED_BYTES + Buffer.byteLength(JSON.stringify({...listing, ...named, ...COUNTS}));
}

export function extraBytesOf(server: {listedBytes: number} | undefined): number {
  return Math.max(0, (server?.listedBytes ?? 0) - ASSURED_BYTES);
}

/** The fields that differ, apart from those that are free to change. */
export function costlyChanges(before: Listing, after: Listing): string[] {
  return changedFields(before, after).filter((name) => !(name in COUNTS));
}

/** The size of the patch that changes these fields; undefined if a change file would hold the whole entry. */
export function patchBytesOf(listing: Listing, names: string[]): number | undefined {
  const patches = patchesOf(listing, names);
  if (patches.some(([name, json]) => json.length > MAX_PATCH_LENGTH || ADDRESS_NAMES.includes(name)))
    return undefined;
  return names.length === 0 ? 0 : PATCH_BYTES + Buffer.byteLength(patches.flat().join('":"'));
}
