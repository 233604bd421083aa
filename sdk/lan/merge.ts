import {formatEndpoint} from '../../protocol/address.ts';
import {addressesOf, type ListEntry} from '../../protocol/list.ts';
import {serverId} from '../../protocol/server-id.ts';
import type {LanServer} from './lan-server.ts';

/** Lets a program read these two of any merged entry. */
interface NotOnLan extends ListEntry {
  IsLan?: undefined;
  PingMs?: number;
}

type KeysOf = (server: ListEntry) => string[];

/** The ways to match a LAN server with its list entry, from the most certain to the least. */
const MATCHING_KEYS: KeysOf[] = [
  ({ID}) => [ID],
  endpointsOf,
  // Behind a router, a server without a `Secret` has another address and `ID` on the list than it knows of.
  (server) => {
    const {ID, IP, Port, Name, Game, Version} = server;
    return IP && Port && ID === serverId(formatEndpoint(IP, Port))
      ? [JSON.stringify([Port, Name, Game, Version])]
      : [];
  },
];

/** The LAN's servers, then the rest of the list. A server that is in both is one entry, at its LAN address. */
export function mergeLanServers<Listed extends ListEntry>(
  listed: readonly Listed[],
  lan: readonly LanServer[],
): (LanServer | (Listed & NotOnLan))[] {
  const rest = new Set(listed);
  const matches = new Map<LanServer, Listed>();
  for (const keysOf of MATCHING_KEYS) {
    const unmatched = lan.filter((server) => !matches.has(server));
    const ports = new Set(unmatched.map(({Port}) => Port));
    const ids = new Set(unmatched.map(({ID}) => ID));
    const candidates = [...rest].filter(
      (entry) => ids.has(entry.ID) || addressesOf(entry).some(({Port}) => ports.has(Port)),
    );
    const listedByKey = byUniqueKey(candidates, keysOf);
    for (const [key, server] of byUniqueKey(unmatched, keysOf)) {
      const match = listedByKey.get(key);
      if (server && match && rest.delete(match)) matches.set(server, match);
    }
  }
  return [...lan.map((server) => join(server, matches.get(server))), ...rest];
}

/** A key that several servers share names none of them. */
function byUniqueKey<Server extends ListEntry>(
  servers: readonly Server[],
  keysOf: KeysOf,
): Map<string, Server | undefined> {
  const byKey = new Map<string, Server | undefined>();
  for (const server of servers) {
    for (const key of keysOf(server)) byKey.set(key, byKey.has(key) ? undefined : server);
  }
  return byKey;
}

function join(server: LanServer, match: ListEntry | undefined): LanServer {
  if (!match) return server;
  const {IP, Port, SQPPort, SQPStatus} = server;
  const listedAddresses = addressesOf(match);
  const others = listedAddresses.filter((address) => address.IP !== IP || address.Port !== Port);
  return {
    ...match,
    ...server,
    ID: match.ID,
    // Anyone on the LAN can claim an `ID`, and the master vouches only for the addresses that it lists.
    IsOfficial: match.IsOfficial && others.length < listedAddresses.length,
    ...(others.length > 0 && {Addresses: [{IP, Port, SQPPort, SQPStatus}, ...others]}),
  };
}

function endpointsOf(server: ListEntry): string[] {
  return addressesOf(server).map(({IP, Port}) => formatEndpoint(IP, Port));
}
