import {malformed} from '../../../protocol/bytes.ts';
import {parseCount, type PlayerInfo, type ServerInfo, withoutAbsent} from '../../../protocol/server-info.ts';

/** Every Quake 3 datagram outside a game starts with these bytes, followed by a command in ASCII. */
const PREFIX = Buffer.from([0xff, 0xff, 0xff, 0xff]);
const colourCodes = /\^(?:x[\da-f]{3}|[\da-z])/gi;
/** A player's line holds the score, the ping, perhaps a team, and the quoted name. */
const playerLine = /^(-?\d{1,10}) (-?\d{1,10})(?: -?\d+)? "(.*)"$/s;

interface Quake3Reply {
  command: 'infoResponse' | 'statusResponse';
  /** The keys are in lower case, since the engines ignore their case. */
  values: Record<string, string>;
  players: PlayerInfo[];
}

export function encodeCommand(command: string): Buffer {
  return Buffer.concat([PREFIX, Buffer.from(command)]);
}

/** Reads the reply to `getinfo` or `getstatus`, and returns undefined for any other datagram. */
export function decodeReply(datagram: Buffer, encoding?: string): Quake3Reply | undefined {
  if (!PREFIX.equals(datagram.subarray(0, PREFIX.length))) return undefined;
  const text = new TextDecoder(encoding).decode(datagram.subarray(PREFIX.length));
  const [command, infoString = '', ...lines] = text.split('\n');
  if (command !== 'infoResponse' && command !== 'statusResponse') return undefined;
  const pairs = [...infoString.matchAll(/\\([^\\]*)\\([^\\]*)/g)];
  if (pairs.length === 0) throw malformed('it holds no info string');
  return {
    command,
    values: Object.fromEntries(pairs.map(([, key = '', value = '']) => [key.toLowerCase(), value])),
    players: lines.flatMap(readPlayer),
  };
}

/** Reads the values of an `infoResponse`. ioquake3 counts the people there, and DarkPlaces the bots. */
export function quake3ServerInfo(values: Record<string, string>): ServerInfo {
  const clients = parseCount(values.clients);
  const othersThan = (count?: number): number | undefined =>
    clients === undefined || count === undefined ? undefined : Math.max(0, clients - count);
  const people = parseCount(values.g_humanplayers);
  const bots = parseCount(values.bots);
  return withoutAbsent({
    Name: values.hostname?.replace(colourCodes, ''),
    Game: values.gamename,
    // A client can join exactly those servers that have its protocol number.
    Version: values.protocol,
    Map: values.mapname,
    Mode: values.gametype ?? values.qcstatus?.split(':')[0],
    Players: people ?? othersThan(bots ?? 0),
    MaxPlayers: parseCount(values.sv_maxclients),
    Bots: bots ?? othersThan(people),
    HasPassword: values.g_needpass === undefined ? undefined : values.g_needpass !== '0',
  });
}

function readPlayer(line: string): PlayerInfo[] {
  const [, score, ping, name] = playerLine.exec(line) ?? [];
  return name === undefined
    ? []
    : [{name: name.replace(colourCodes, ''), score: Number(score), pingMs: Number(ping)}];
}
