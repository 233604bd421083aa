import type {AdminServer, ServerSelection} from '../../protocol/admin.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {neighbourhoodOf} from '../../protocol/ip.ts';
import {formatTime, type ListEntry} from '../../protocol/list.ts';
import {fold} from '../../sdk/list/fold.ts';
import {BanList, banOfServer} from '../access/bans.ts';
import {fingerprintOf, type Whitelist} from '../access/whitelist.ts';
import {senderOf} from '../model/endpoint.ts';
import {entryOf} from '../model/entry.ts';
import {isListed, isOfficial, type Server, shownFields} from '../model/server.ts';

export function addressOf({endpoint, listing}: Server): string | undefined {
  return senderOf(endpoint) ?? listing.IP;
}

export function rangeOf(server: Server): string | undefined {
  const ip = addressOf(server);
  return ip && neighbourhoodOf(ip);
}

/** The servers that a ban of this normalised target would hit. */
export function hitBy(target: string, servers: Server[]): Server[] {
  const bans = new BanList([{target}]);
  return servers.filter((server) => banOfServer(bans, server));
}

/** The servers that have every word of `search` in their texts, their ID or their addresses. */
export function foundBy(search: string, servers: Server[]): Server[] {
  const words = fold(search).split(/\s+/);
  return servers.filter((server) => {
    const {Name, Description, Tags = [], Game, Map, Hostname, IP = '', Port = 0} = shownFields(server);
    const addresses = [server.endpoint, formatEndpoint(IP, Port), Hostname];
    const text = fold([Name, Description, ...Tags, Game, Map, server.id, ...addresses].join('\n'));
    return words.every((word) => text.includes(word));
  });
}

/** Describes the servers with the most players. */
export function selectionOf(servers: Server[], whitelist: Whitelist, limit?: number): ServerSelection {
  const ranked = servers
    .map((server) => ({server, players: shownFields(server).Players ?? 0}))
    .sort((one, other) => other.players - one.players || (one.server.id < other.server.id ? -1 : 1));
  return {
    total: servers.length,
    official: servers.filter(isOfficial).length,
    servers: ranked.slice(0, limit).map(({server}) => describe(server, whitelist)),
  };
}

function describe(server: Server, whitelist: Whitelist): AdminServer {
  const {listing, keyHash, lifetime, postedMs} = server;
  return {
    entry: {...entryOf(server), LastSeen: formatTime(postedMs)} as ListEntry,
    address: addressOf(server),
    port: shownFields(server).Port,
    range: rangeOf(server),
    hostname: listing.Hostname,
    lifetime,
    isListed: isListed(server),
    postedPlayers: listing.Players,
    key: keyHash && (whitelist.labels.get(keyHash) ?? fingerprintOf(keyHash)),
  };
}
