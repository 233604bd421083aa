import {formatEndpoint} from '../../protocol/address.ts';
import type {ListedAddress, ListEntry} from '../../protocol/list.ts';
import {serverId} from '../../protocol/server-id.ts';
import type {LanServer} from './lan-server.ts';

/** Lets a program read these two of any merged entry. */
interface NotOnLan extends ListEntry {
  IsLan?: undefined;
  PingMs?: number;
}

type KeysOf = (server: ListEntry) => string[];

/** Ways to know one server in both places, from the surest down. */
const RECOGNITIONS: KeysOf[] = [
  ({ID}) => [ID],
  endpointsOf,
  // Behind a router, a server without a `Secret` has another address and `ID` on the list than it knows of.
  (server) => {
    const {ID, IP, Port, Name, Game, Version} = server;
    return ID === serverId(formatEndpoint(IP, Port)) ? [JSON.stringify([Port, Name, Game, Version])] : [];
  },
];

/** The LAN's servers, then the rest of the list. A server that is in both is one entry, at its LAN address. */
export function mergeLanServers<Listed extends ListEntry>(
  listed: readonly Listed[],
  lan: readonly LanServer[],
): (LanServer | (Listed & NotOnLan))[] {
  const rest = new Set(listed);
  const twins = new Map<LanServer, Listed>();
  for (const keysOf of RECOGNITIONS) {
    const unmatched = lan.filter((server) => !twins.has(server));
    const ports = new Set(unmatched.map(({Port}) => Port));
    const ids = new Set(unmatched.map(({ID}) => ID));
    const candidates = [...rest].filter(
      (entry) => ids.has(entry.ID) || addressesOf(entry).some(({Port}) => ports.has(Port)),
    );
    const listedByKey = soleOwners(candidates, keysOf);
    for (const [key, server] of soleOwners(unmatched, keysOf)) {
      const twin = listedByKey.get(key);
      if (server && twin && rest.delete(twin)) twins.set(server, twin);
    }
  }
  return [...lan.map((server) => join(server, twins.get(server))), ...rest];
}

/** A key that several servers share names none of them. */
function soleOwners<Server extends ListEntry>(
  servers: readonly Server[],
  keysOf: KeysOf,
): Map<string, Server | undefined> {
  const owners = new Map<string, Server | undefined>();
  for (const server of servers) {
    for (const key of keysOf(server)) owners.set(key, owners.has(key) ? undefined : server);
  }
  return owners;
}

function join(server: LanServer, twin: ListEntry | undefined): LanServer {
  if (!twin) return server;
  const {IP, Port, SQPPort, SQPStatus} = server;
  const listedAddresses = addressesOf(twin);
  const others = listedAddresses.filter((address) => address.IP !== IP || address.Port !== Port);
  return {
    ...twin,
    ...server,
    ID: twin.ID,
    // Anyone on the LAN can claim an `ID`, and the master vouches only for the addresses that it lists.
    IsOfficial: twin.IsOfficial && others.length < listedAddresses.length,
    ...(others.length > 0 && {Addresses: [{IP, Port, SQPPort, SQPStatus}, ...others]}),
  };
}

function addressesOf({Addresses, IP, Port, SQPPort, SQPStatus}: ListEntry): ListedAddress[] {
  return Addresses ?? [{IP, Port, SQPPort, SQPStatus}];
}

function endpointsOf(server: ListEntry): string[] {
  return addressesOf(server).map(({IP, Port}) => formatEndpoint(IP, Port));
}
