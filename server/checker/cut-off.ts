import {isIPv6} from '../../protocol/address.ts';

export const FAMILIES = ['IPv4', 'IPv6'] as const;
export type Family = (typeof FAMILIES)[number];

/** Fewer networks than this can well fail together, as when a host with a few machines loses power. */
const MIN_SILENT_NETWORKS = 4;
/** Servers near the checker may still answer when its way to the internet is gone. */
const MIN_SILENT_SHARE = 0.75;

export function familyOf(ip: string): Family {
  return isIPv6(ip) ? 'IPv6' : 'IPv4';
}

/**
 * Gives the IP families over which the checker itself seems to be cut off, going by the servers that were online.
 * Most of their networks falling silent together is far more likely to be its own trouble than theirs.
 */
export function findCutOff(
  servers: {family: Family; neighbourhood: string; isSilent: boolean | undefined}[],
): Family[] {
  return FAMILIES.filter((family) => {
    const all = new Set<string>();
    const answering = new Set<string>();
    for (const server of servers) {
      if (server.family !== family) continue;
      all.add(server.neighbourhood);
      if (!server.isSilent) answering.add(server.neighbourhood);
    }
    const silent = all.size - answering.size;
    return silent >= MIN_SILENT_NETWORKS && silent >= MIN_SILENT_SHARE * all.size;
  });
}
