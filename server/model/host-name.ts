import {senderOf} from './endpoint.ts';
import type {Listing, Posted} from './server.ts';

/** Why a server may use its name. The operator vouches for the name of a tracked server. */
export type NameProof = 'address' | 'record' | 'key' | 'operator';

/** The `Hostname` that a server asked for. Its listing holds the name only while there is a `proof`. */
export interface NameClaim {
  hostname: string;
  /** The ID that the server would have without its `Room`, so that one TXT record serves all rooms. */
  ownerId: string;
  /** The country that is listed while the entry's `IP` is the sender's. */
  senderCountry?: string | undefined;
  proof?: NameProof | undefined;
  /** Since when DNS has given no answer for a name that was verified. */
  unansweredSinceMs?: number | undefined;
}

export type Location = Pick<Listing, 'IP' | 'Country'>;

/** What a lookup showed about a claim. */
export type NameFinding =
  /** `locations` are the addresses at which the server may be listed, best first. */
  | {kind: 'verified'; proof: NameProof; locations: Location[]}
  /** `reason` is a sentence for the server's host. */
  | {kind: 'refuted'; reason: string}
  | {kind: 'unanswered'};

/** Lists a server under the name of `claim` if that has a proof, and under none otherwise. */
export function withClaim<One extends Posted>(server: One, claim: NameClaim, location?: Location): One {
  const {IP, Country} = location ?? ownLocation(server, claim);
  // The order of the fields is fixed, so that equal listings give equal JSON.
  const others = {...server.listing};
  delete others.Hostname;
  delete others.Country;
  const {hostname, ownerId, senderCountry, proof, unansweredSinceMs} = claim;
  return {
    ...server,
    nameClaim: {hostname, ownerId, senderCountry, proof, unansweredSinceMs},
    listing: {...others, IP, Hostname: proof && hostname, Country},
  };
}

/** A server that is tracked by its name has no sender, so it stays at the name's last address. */
function ownLocation({endpoint, listing}: Posted, {senderCountry}: NameClaim): Location {
  const IP = senderOf(endpoint);
  return IP ? {IP, Country: senderCountry} : listing;
}
