// A tracked server may also post for itself. Its post is then listed, and the tracked entry is hidden meanwhile.
// The post wins because whoever controls a tracked name could otherwise delist any server by pointing the name at it.
import {endpointOf, senderOf} from '../model/endpoint.ts';
import {entryOf} from '../model/entry.ts';
import {isPublished, type Server} from '../model/server.ts';
import type {Registry} from '../registry/registry.ts';

/** The endpoints of the tracked servers that are also listed by their own posts. `known` are the named and tracked ones. */
export async function findDoubles(registry: Registry, known: Server[]): Promise<Set<string>> {
  const tracked = known.filter(({lifetime}) => lifetime === 'tracked');
  if (tracked.length === 0) return new Set();
  const endpoints = tracked.map((server) =>
    endpointOf(server.listing.IP ?? '', {port: entryOf(server).Port}),
  );
  const others = [...known, ...(await registry.servers('endpoint IN (?)', endpoints))];
  const posting = Map.groupBy(others.filter(isShownByPost), addressOf);
  const doubles = tracked.filter((server) =>
    posting.get(addressOf(server))?.some((other) => isSameServer(server, other)),
  );
  return new Set(doubles.map(({endpoint}) => endpoint));
}

function isShownByPost(server: Server): boolean {
  const {lifetime, listing, check} = server;
  const isWholeServer = listing.Room === undefined && !listing.HideAddress;
  return lifetime !== 'tracked' && isPublished(server) && isWholeServer && check.status !== 'offline';
}

/** A tracked server's game port comes from its answers, so this goes by the entry. */
function addressOf(server: Server): string {
  const {IP, Port} = entryOf(server);
  return `${IP} ${Port}`;
}

/**
 * A proxy may serve several names at one address and port. And anybody can point a name of their own at that
 * address, so without the tracked name a post counts only if it comes from there.
 */
function isSameServer(tracked: Server, {endpoint, listing}: Server): boolean {
  if (tracked.listing.Hostname && listing.Hostname) return tracked.listing.Hostname === listing.Hostname;
  return senderOf(endpoint) === listing.IP;
}
