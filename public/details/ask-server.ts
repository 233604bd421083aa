import {isObject} from '../../common/is-object.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {type DqpBody, parseBody, readSections} from '../../protocol/dqp/body.ts';
import {asCount, type PlayerInfo} from '../../protocol/server-info.ts';

const TIMEOUT_MS = 5000;
const MAX_REPLY_LENGTH = 1024 * 1024;
const MAX_PLAYERS = 256;
const MAX_TEAMS = 32;
const MAX_NAME_LENGTH = 128;

export interface LiveStatus {
  /** These two may add up to more than `players` holds, since a server need not give every name. */
  people: number;
  bots: number;
  players: PlayerInfo[];
  teams: {name: string; players: number}[];
  round: Record<string, unknown>;
}

/** DQP's WebSocket has no TLS, and a browser lets an https page open a plain one only to its own machine. */
export function mayConnectTo(ip: string): boolean {
  return location.protocol !== 'https:' || ip.startsWith('127.') || ip === '::1';
}

/** Makes one DQP query over WebSocket. The message of a failure is written for the player. */
export async function askServer(ip: string, port: number, signal: AbortSignal): Promise<LiveStatus> {
  const socket = new WebSocket(`ws://${formatEndpoint(ip, port)}/`);
  const {promise, resolve, reject} = Promise.withResolvers<unknown>();
  const fail = (): void => reject(new Error('The server did not answer.'));
  socket.onopen = () => socket.send(JSON.stringify({sections: ['info', 'players', 'teams', 'game']}));
  socket.onmessage = ({data}) => resolve(data);
  socket.onclose = fail;
  signal.onabort = fail;
  setTimeout(fail, TIMEOUT_MS);
  return readStatus(sectionsOf(await promise.finally(() => socket.close())));
}

function sectionsOf(message: unknown): DqpBody['sections'] {
  let body;
  try {
    if (typeof message === 'string' && message.length <= MAX_REPLY_LENGTH) body = parseBody(message);
  } catch {
    // The visitor is told below, in plainer words than the parser's.
  }
  if (body && 'error' in body) throw new Error(`The server refused: ${body.error.slice(0, 200)}`);
  if (body && Object.keys(body.sections).length > 0) return body.sections;
  throw new Error('The answer of the server could not be read.');
}

function readStatus(sections: DqpBody['sections']): LiveStatus {
  const {info, players = []} = readSections(sections);
  const namedBots = players.filter(({bot}) => bot).length;
  const bots = Math.max(namedBots, info.Bots ?? 0);
  return {
    people: Math.max(players.length - bots, info.Players ?? 0),
    bots,
    players: players
      .sort((a, b) => (b.score ?? 0) - (a.score ?? 0))
      .slice(0, MAX_PLAYERS)
      .map((player) => ({...player, name: player.name.slice(0, MAX_NAME_LENGTH)})),
    teams: Object.entries(isObject(sections.teams) ? sections.teams : {})
      .flatMap(([name, team]) =>
        isObject(team) ? {name: name.slice(0, MAX_NAME_LENGTH), players: asCount(team.players) ?? 0} : [],
      )
      .slice(0, MAX_TEAMS),
    round: isObject(sections.game) ? sections.game : {},
  };
}
