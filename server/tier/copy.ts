import {isObject} from '../../common/is-object.ts';
import {MAX_HEARTBEAT_BYTES, STATUS_FIELDS} from '../../protocol/fields.ts';
import {readHeartbeat, type StatusHeartbeat} from '../../protocol/heartbeat.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import {addressesOf, type ListedAddress, type ListEntry} from '../../protocol/list.ts';
import {joinDetails, splitDetails, takeBulkyFields} from '../../protocol/moved-fields.ts';
import {Refusal} from '../../protocol/reply.ts';
import {serverId} from '../../protocol/server-id.ts';
import type {Known} from '../intake/admission.ts';
import {endpointOf, senderOf} from '../model/endpoint.ts';
import type {Server} from '../model/server.ts';

/** The primary fills in defaults and live counts, which the largest heartbeat may have left out. */
const MAX_COPY_BYTES = MAX_HEARTBEAT_BYTES + 1024;

/** One server in the primary's list. */
export interface Original {
  endpoint: string;
  entry: ListEntry;
  /** Undefined if the server hides its address. */
  address: ListedAddress | undefined;
  isOfficial: boolean;
}

/** The servers behind one entry: one for each of its addresses. `posting` are those of its ID that post here too. */
export function originalsOf(entry: ListEntry, posting: Server[] = []): Original[] {
  if (entry.HideAddress)
    return [{endpoint: `hidden/${entry.ID}`, entry, address: undefined, isOfficial: entry.IsOfficial}];
  const usable = addressesOf(entry).filter(({IP}) => normalizeIP(IP) === IP);
  return usable.map((address) => {
    // The entry's own IsOfficial speaks only for the address that it shows.
    const isShown = address.IP === entry.IP && address.Port === entry.Port;
    const isOfficial = (isShown ? entry : address).IsOfficial === true;
    return {
      endpoint: endpointOfCopy(entry, address, posting),
      entry,
      address,
      isOfficial,
    };
  });
}

/** The address of a host name need not be the one that the server posts from, and other names may share it. */
function endpointOfCopy(
  {ID, Hostname, Room}: ListEntry,
  {IP, Port}: ListedAddress,
  posting: Server[],
): string {
  if (Hostname === undefined) return endpointOf(IP, {port: Port, room: Room});
  // Another name for the same address does not count, or its owner could become official with it.
  const same = posting.find(
    ({endpoint, listing}) =>
      listing.IP === IP &&
      listing.Port === Port &&
      (listing.Hostname === Hostname || senderOf(endpoint) === IP),
  );
  return same?.endpoint ?? endpointOf(IP, {port: Port, room: `\n${ID}`});
}

/** The heartbeat that the server would post. Throws a `Refusal` if it breaks a rule. */
export function heartbeatOfCopy({entry, address}: Original, details: unknown): StatusHeartbeat {
  const posted = Object.fromEntries(Object.entries(entry).filter(([name]) => name in STATUS_FIELDS));
  const {moved, own} = isObject(details) ? splitDetails(details, entry.InDetails) : {moved: {}, own: details};
  const body = {...posted, ...moved, Port: address?.Port, SQPPort: address?.SQPPort, Details: own};
  if (leastPostedBytes(body) > MAX_COPY_BYTES)
    throw new Refusal('too_large', 'The entry is larger than a heartbeat may be.');
  // A newer primary may know protocols that this master does not, so `knownOfCopy` passes the protocol on unchecked.
  // An older primary publishes text that today's rules refuse, so that is mended.
  const heartbeat = readHeartbeat({...body, QueryProtocol: undefined}, {mend: true}) as StatusHeartbeat;
  if (Object.keys(moved).length === 0) return heartbeat;
  // The moved fields have met the rules for such fields, and go back to where the primary has them.
  const bulk = takeBulkyFields(heartbeat.fields);
  return {...heartbeat, fields: bulk.rest, details: joinDetails(bulk.moved, heartbeat.details)};
}

/** A body's size without what may have grown on the primary: numbers written in full, and the characters that mending adds. */
function leastPostedBytes(body: object): number {
  const json = JSON.stringify(body, (_, value: unknown) => (typeof value === 'number' ? 0 : value));
  return Buffer.byteLength(json.replace(/\u200B|\[LF]/g, ''));
}

/** What the primary vouches for. */
export function knownOfCopy({endpoint, entry, isOfficial}: Original, primaryEpoch: string): Known {
  return {
    endpoint,
    id: entry.ID,
    // The primary has counted a named server against its sender, whose address the list may not show.
    ...(entry.Hostname !== undefined && {site: entry.ID, network: entry.ID}),
    hasSecret: entry.ID !== serverId(endpoint),
    isOfficialOnPrimary: isOfficial,
    primaryEpoch,
    lifetime: 'copy',
    assumedStatus: entry.SQPStatus,
    listing: {
      QueryProtocol: entry.QueryProtocol,
      InDetails: entry.InDetails,
      ...(entry.HideAddress && {Country: entry.Country}),
    },
  };
}
