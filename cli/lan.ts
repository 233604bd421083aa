import {formatEndpoint} from '../protocol/address.ts';
import {discoverLan} from '../sdk/lan/discover.ts';
import {sortServers} from '../sdk/list/sort.ts';
import {printJson} from './print-json.ts';
import {type Column, formatTable} from './table.ts';

export interface LanFlags {
  network?: string[];
  sweep?: number;
  wait?: number;
  json?: boolean;
}

const COLUMNS: Column[] = [
  {title: 'NAME', maxWidth: 40},
  {title: 'ADDRESS'},
  {title: 'GAME', maxWidth: 20},
  {title: 'MAP', maxWidth: 20},
  {title: 'PLAYERS', align: 'right'},
  {title: 'PING', align: 'right'},
  {title: 'QUERY'},
];

export async function lan({network, sweep, wait, json}: LanFlags): Promise<void> {
  const servers = sortServers(await discoverLan({networks: network, maxSweptAddresses: sweep, waitMs: wait}));
  if (json) return printJson(servers);
  const searched = network?.join(' or ') ?? 'this machine or its networks';
  if (servers.length === 0) return console.log(`No server answered on ${searched}.`);
  const rows = servers.map((server) => [
    server.Name,
    formatEndpoint(server.IP, server.Port),
    server.Game,
    server.Map,
    server.MaxPlayers ? `${server.Players ?? 0}/${server.MaxPlayers}` : server.Players,
    Math.round(server.PingMs),
    `${server.QueryProtocol} ${server.SQPPort}`,
  ]);
  console.log(formatTable(COLUMNS, rows));
}
