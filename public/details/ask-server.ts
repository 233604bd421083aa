import {isObject} from '../../common/is-object.ts';
import {formatEndpoint} from '../../protocol/address.ts';

const TIMEOUT_MS = 5000;
const MAX_REPLY_LENGTH = 1024 * 1024;
const MAX_PLAYERS = 256;
const MAX_TEAMS = 32;

export interface LivePlayer {
  name: string;
  score: number | undefined;
  seconds: number | undefined;
  pingMs: number | undefined;
  isBot: boolean;
}

export interface LiveStatus {
  /** May be above the length of `players`: a server can keep the names to itself. */
  playerCount: number;
  players: LivePlayer[];
  teams: {name: string; players: number}[];
  round: Record<string, unknown>;
}

/** DQP's WebSocket has no TLS, and a browser lets an https page open such a one only to its own machine. */
export function mayConnectTo(ip: string): boolean {
  return location.protocol !== 'https:' || ip.startsWith('127.') || ip === '::1';
}

/** One DQP query over WebSocket. A failure's message is written for the player. */
export async function askServer(ip: string, port: number, signal: AbortSignal): Promise<LiveStatus> {
  const socket = new WebSocket(`ws://${formatEndpoint(ip, port)}/`);
  const {promise, resolve, reject} = Promise.withResolvers<unknown>();
  const fail = (): void => reject(new Error('The server did not answer.'));
  socket.onopen = () => socket.send(JSON.stringify({sections: ['info', 'players', 'teams', 'game']}));
  socket.onmessage = ({data}) => resolve(data);
  socket.onclose = fail;
  signal.addEventListener('abort', fail);
  const timer = setTimeout(fail, TIMEOUT_MS);
  try {
    return readReply(parseMessage(await promise));
  } finally {
    clearTimeout(timer);
    socket.close();
  }
}

function parseMessage(message: unknown): unknown {
  try {
    return typeof message === 'string' && message.length <= MAX_REPLY_LENGTH
      ? JSON.parse(message)
      : undefined;
  } catch {
    return undefined;
  }
}

function readReply(reply: unknown): LiveStatus {
  const {error, sections} = objectOf(reply);
  if (typeof error === 'string') throw new Error(`The server refused: ${error.slice(0, 200)}`);
  if (!isObject(sections)) throw new Error('The answer of the server could not be read.');

  const players = Array.isArray(sections.players) ? sections.players.filter(isObject) : [];
  const teams = Object.entries(objectOf(sections.teams)).filter(([, team]) => isObject(team));
  return {
    playerCount: Math.max(players.length, numberOf(objectOf(sections.info).players) ?? 0),
    players: players
      .map(readPlayer)
      .sort((a, b) => (b.score ?? 0) - (a.score ?? 0))
      .slice(0, MAX_PLAYERS),
    teams: teams
      .slice(0, MAX_TEAMS)
      .map(([name, team]) => ({name: name.slice(0, 64), players: numberOf(objectOf(team).players) ?? 0})),
    round: objectOf(sections.game),
  };
}

function readPlayer({name, score, duration, ping, bot}: Record<string, unknown>): LivePlayer {
  return {
    name: typeof name === 'string' ? name.slice(0, 128) : '',
    score: numberOf(score),
    seconds: numberOf(duration),
    pingMs: ping === -1 ? undefined : numberOf(ping),
    isBot: bot === true,
  };
}

function objectOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}
