import {formatEndpoint} from '../../protocol/address.ts';
import type {LanIdentity} from '../../protocol/lan.ts';
import {formatTime, isServerId, type ListEntry} from '../../protocol/list.ts';
import {mendAnswer} from '../../protocol/mend-answer.ts';
import {serverId} from '../../protocol/server-id.ts';
import {readEntry} from '../list/read-entry.ts';
import type {QueryResult} from '../query/types.ts';

/** A list entry for a server on one of this machine's networks, so that the same filters and sorting apply. */
export interface LanServer extends ListEntry {
  IP: string;
  Port: number;
  SQPPort: number;
  IsLan: true;
  PingMs: number;
}

/** No master has checked this server, so its texts are mended here as a master would mend them. */
export function toLanServer(ip: string, identity: LanIdentity, {info, rttMs}: QueryResult): LanServer {
  const {Port = identity.query_port} = info;
  const endpoint = formatEndpoint(ip, Port);
  const fields: Record<string, unknown> = {
    Name: endpoint,
    ...mendAnswer(info, Object.keys(info) as (keyof typeof info)[]),
    ID: isServerId(identity.list_id) ? identity.list_id : serverId(endpoint),
    IP: ip,
    Port,
    SQPPort: identity.query_port,
    QueryProtocol: identity.query_protocol,
    IsOfficial: false,
    SQPStatus: 'online',
    LastSeen: formatTime(Date.now()),
  };
  let entry = readEntry(fields);
  while (typeof entry === 'string') {
    fields[entry] = undefined;
    entry = readEntry(fields);
  }
  return {...entry, IP: ip, Port, SQPPort: identity.query_port, IsLan: true, PingMs: rttMs};
}
