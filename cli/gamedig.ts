// Only `--gamedig` loads this file. The library is slow to load, and some of its games contact third parties.
import {GameDig, type GameDigPlayer, type GameDigResult, games, protocols} from 'gamedig';
import {MusterError} from '../common/errors.ts';
import {nearestName} from '../common/nearest-name.ts';
import {formatEndpoint, splitHostPort} from '../protocol/address.ts';
import {
  asNumber,
  asText,
  parseCount,
  peopleAmong,
  type PlayerInfo,
  type ServerInfo,
  withoutAbsent,
} from '../protocol/server-info.ts';
import {quote} from '../protocol/text.ts';
import {resolveHost} from '../sdk/query/resolve-host.ts';
import type {QueryTarget} from '../sdk/query/types.ts';
import {dropUndecoded} from '../sdk/query/undecoded.ts';
import type {Reading} from './reading.ts';

const TYPES = [...Object.keys(games), ...Object.keys(protocols).map((name) => `protocol-${name}`)];

/** Makes the function that asks one server. Its port may be the game's, since gamedig knows where each game answers. */
export function gamedigReader(
  written: string,
  {host, port}: QueryTarget,
  timeoutMs: number,
): () => Promise<Reading> {
  const type = TYPES.find((name) => name.toLowerCase() === written.toLowerCase());
  if (!type) {
    const message = `gamedig knows no game ${quote(written)}. The nearest is ${nearestName(written, TYPES)}.`;
    throw new MusterError('invalid_option', message);
  }
  const gamedig = new GameDig();
  return async () => {
    const ip = await resolveHost(host);
    const result = await gamedig
      .query({type, host, address: ip, port, socketTimeout: timeoutMs, maxRetries: 2})
      .catch((cause: unknown) => {
        throw new MusterError('timeout', `${formatEndpoint(ip, port)} did not answer gamedig's ${type}.`, {
          cause,
        });
      });
    const info = toInfo(type, result);
    const warnings: string[] = [];
    dropUndecoded(info, warnings);
    const players = [
      ...Array.from(result.players, toPlayer),
      ...Array.from(result.bots, (bot) => ({...toPlayer(bot), bot: true})),
    ];
    return {protocol: 'gamedig', ip, port: result.queryPort, rttMs: result.ping, info, players, warnings};
  };
}

function toInfo(type: string, result: GameDigResult): ServerInfo {
  const Bots = result.bots.length;
  const clients = parseCount(String(result.numplayers)) || result.players.length + Bots;
  const connectPort = splitHostPort(asText(result.connect) ?? '')?.port;
  return withoutAbsent({
    Name: asText(result.name),
    Game: type in games ? type : undefined,
    Version: asText(result.version) ?? asNumber(result.version)?.toString(),
    Map: asText(result.map),
    // If the server states no game port, gamedig repeats the query port.
    Port: connectPort === result.queryPort ? undefined : connectPort || undefined,
    Players: peopleAmong(clients, Bots),
    MaxPlayers: parseCount(String(result.maxplayers)),
    Bots,
    HasPassword: ['true', '1'].includes(String(result.password).toLowerCase()),
  });
}

function toPlayer({name, raw}: GameDigPlayer): PlayerInfo {
  return withoutAbsent({
    name: asText(name) ?? '',
    score: asNumber(raw.score ?? raw.frags),
    durationSeconds: asNumber(raw.time),
    pingMs: asNumber(raw.ping),
  });
}
