import type {Admission} from '../intake/admission.ts';
import {senderOf} from '../model/endpoint.ts';
import type {NameClaim, NameFinding, NameProof} from '../model/host-name.ts';
import type {Posted} from '../model/server.ts';
import {type NameRecords, RECORD_PREFIX} from './lookups.ts';

/** Decides whether a server may use the name that it claims, and where. Throws a `Refusal` if a ban forbids it. */
export function verifyName(
  server: Posted,
  claim: NameClaim,
  {ipv4, ipv6, ids}: NameRecords,
  admission: Admission,
): NameFinding {
  const {hostname, ownerId} = claim;
  const addresses = [...(ipv4 ?? []), ...(ipv6 ?? [])];
  const sender = senderOf(server.endpoint);
  if (sender && addresses.includes(sender))
    return {kind: 'verified', proof: 'address', locations: admission.locate(server, hostname, [sender])};
  // If the query that would have held the server's address failed, nothing shows that the name has moved.
  const isAtIPv6 = [sender, server.listing.IP].some((ip) => ip?.includes(':'));
  if (!ipv4 || (!ipv6 && (isAtIPv6 || ipv4.length === 0))) return {kind: 'unanswered'};

  const proof = proofOf(server, ownerId, ids ?? []);
  if (!proof && !ids) return {kind: 'unanswered'};
  if (!proof) {
    // The reason does not say what DNS answered, or anybody could explore the names of the master's own network.
    const reason =
      `It does not resolve to ${sender}, which this post came from. To list the server at the name's address, ` +
      `post a whitelisted APIKey, or add the TXT record ${RECORD_PREFIX}${hostname} with the text ${ownerId}.`;
    return {kind: 'refuted', reason};
  }
  const locations = admission.locate(server, hostname, addresses);
  if (locations.length > 0) return {kind: 'verified', proof, locations};
  const lack = addresses.length > 0 ? 'public address, and allowPrivateIPs is off' : 'address in DNS';
  return {kind: 'refuted', reason: `It has no ${lack}.`};
}

/** The record comes before the key, so that revoking the key changes nothing for a server that has both. */
function proofOf({lifetime, id, keyHash}: Posted, ownerId: string, ids: string[]): NameProof | undefined {
  if (lifetime === 'tracked') return 'operator';
  if (ids.includes(id) || ids.includes(ownerId)) return 'record';
  return keyHash === undefined ? undefined : 'key';
}
