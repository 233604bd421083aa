import {type Endpoint, formatEndpoint} from '../../protocol/address.ts';
import {readHeartbeat, type StatusHeartbeat} from '../../protocol/heartbeat.ts';
import {mendAnswer} from '../../protocol/mend-answer.ts';
import {Refusal} from '../../protocol/reply.ts';
import {quote} from '../../protocol/text.ts';
import {quake3ServerInfo} from '../../sdk/protocols/quake3/messages.ts';
import {DESCRIBING_FIELDS} from '../model/server.ts';
import {readProtocol} from './messages.ts';
import type {WireGames} from './wire-games.ts';

/** The heartbeat that a server would post, from the values of its `infoResponse`. Throws a `Refusal`. */
export function heartbeatOfInfo(
  values: Record<string, string>,
  {ip, port}: Endpoint,
  games: WireGames,
): StatusHeartbeat {
  const info = quake3ServerInfo(values);
  const {Players, MaxPlayers, Bots} = info;
  const protocol = readProtocol(values.protocol);
  if (protocol === undefined || Players === undefined || !MaxPlayers)
    throw new Refusal(
      'invalid_field',
      'An infoResponse needs protocol, clients and sv_maxclients as numbers.',
    );
  const game = games.find(values.gamename, protocol)?.game;
  if (!game) {
    const wanted = `${values.gamename ?? ''} ${protocol}`.trim();
    throw new Refusal('invalid_field', `No [GAME name] section has ${quote(wanted)} in its quake3 key.`);
  }
  return readHeartbeat({
    Name: formatEndpoint(ip, port),
    ...mendAnswer(info, DESCRIBING_FIELDS),
    ...{Players, MaxPlayers, Bots},
    Game: game.names[0],
    Port: port,
    QueryProtocol: 'quake3',
  }) as StatusHeartbeat;
}
