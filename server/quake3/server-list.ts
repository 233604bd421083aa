import {isIPv6} from '../../protocol/address.ts';
import {addressesOf} from '../../protocol/list.ts';
import type {Entry} from '../../publisher/feed.ts';
import {encodeAddress, encodeList, type ListFilter} from './messages.ts';

/** ioquake3 keeps no more than this, and it bounds what one request can set off. */
const MAX_SERVERS_IN_REPLY = 4096;

/** One address of an entry, with all that a request can ask about it. */
interface Row {
  address: Buffer;
  isIPv6: boolean;
  isEmpty: boolean;
  isFull: boolean;
  gameType: string;
  rank: number;
}

/** The servers of one game and protocol number, and the replies that were made since they last changed. */
export class ServerList {
  readonly #rowsById = new Map<string, Row[]>();
  readonly #replies = new Map<string, Buffer[]>();
  #sorted: {all: Row[]; byGameType: Map<string, Row[]>} | undefined;

  /** Without an entry, the server is removed. */
  set(id: string, entry: Entry | undefined): void {
    if (entry) this.#rowsById.set(id, rowsOf(entry));
    else if (!this.#rowsById.delete(id)) return;
    this.#sorted = undefined;
    this.#replies.clear();
  }

  reply({isExtended, empty, full, ipv4, ipv6, gameType}: ListFilter): Buffer[] {
    const {all, byGameType} = (this.#sorted ??= this.#sort());
    const rows = gameType === undefined ? all : byGameType.get(gameType);
    // This reply is not kept, or requests could fill the memory with game types that they made up.
    if (!rows) return encodeList([], isExtended);
    const key = `${isExtended} ${empty} ${full} ${ipv4} ${ipv6} ${JSON.stringify(gameType)}`;
    let reply = this.#replies.get(key);
    if (!reply) {
      const addresses = rows
        .filter((row) => (empty || !row.isEmpty) && (full || !row.isFull) && (row.isIPv6 ? ipv6 : ipv4))
        .slice(0, MAX_SERVERS_IN_REPLY)
        .map(({address}) => address);
      reply = encodeList(addresses, isExtended);
      this.#replies.set(key, reply);
    }
    return reply;
  }

  #sort(): {all: Row[]; byGameType: Map<string, Row[]>} {
    // Several entries can have one address, as the rooms of one process do.
    const rows = [...this.#rowsById.values()].flat();
    const distinct = new Map(rows.map((row) => [row.address.toString('latin1'), row]));
    const all = [...distinct.values()].sort((one, other) => other.rank - one.rank);
    return {all, byGameType: Map.groupBy(all, ({gameType}) => gameType)};
  }
}

function rowsOf(entry: Entry): Row[] {
  const {Players = 0, Bots = 0, MaxPlayers = 0, Mode = '0', IsOfficial} = entry;
  // To these games' own browsers, a bot fills a slot as a person does.
  const clients = Players + Bots;
  return addressesOf({...entry, LastSeen: ''})
    .filter(({SQPStatus}) => SQPStatus !== 'offline')
    .map(({IP, Port}) => ({
      address: encodeAddress({ip: IP, port: Port}),
      isIPv6: isIPv6(IP),
      isEmpty: clients === 0,
      isFull: MaxPlayers > 0 && clients >= MaxPlayers,
      gameType: Mode,
      rank: IsOfficial ? Number.MAX_SAFE_INTEGER : Players,
    }));
}
