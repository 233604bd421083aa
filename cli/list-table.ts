import {withoutColorCodes} from '../protocol/color-codes.ts';
import {describeAddress} from '../protocol/list.ts';
import type {PingedServer} from '../sdk/ping-servers.ts';
import {type Cell, type Column, formatTable} from './table.ts';

const COLUMNS: (Column & {cell: (server: PingedServer) => Cell})[] = [
  {title: 'NAME', maxWidth: 40, cell: ({Name}) => withoutColorCodes(Name)},
  {title: 'GAME', maxWidth: 20, cell: ({Game = ''}) => withoutColorCodes(Game)},
  {title: 'MAP', maxWidth: 20, cell: ({Map = ''}) => withoutColorCodes(Map)},
  {
    title: 'PLAYERS',
    align: 'right',
    cell: ({Players, MaxPlayers}) => (MaxPlayers ? `${Players ?? '?'}/${MaxPlayers}` : Players),
  },
  {
    title: 'PING',
    align: 'right',
    cell: ({PingMs}) => (PingMs === undefined ? '-' : `${Math.round(PingMs)} ms`),
  },
  {title: 'ADDRESS', cell: describeAddress},
  {title: 'ROOM', maxWidth: 20, cell: ({Room}) => Room},
  {title: 'ID', cell: ({ID}) => ID},
  {
    title: 'STATUS',
    cell: ({SQPStatus, IsOfficial, HasPassword}) =>
      SQPStatus + (IsOfficial ? ', official' : '') + (HasPassword ? ', password' : ''),
  },
];

export function formatServers(servers: readonly PingedServer[], {ping}: {ping?: boolean} = {}): string {
  const hasRooms = servers.some(({Room}) => Room !== undefined);
  const columns = COLUMNS.filter(({title}) => (ping || title !== 'PING') && (hasRooms || title !== 'ROOM'));
  return formatTable(
    columns,
    servers.map((server) => columns.map(({cell}) => cell(server))),
  );
}
