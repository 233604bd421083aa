// DQP's JSON, for both transports. Browsers load this file, so it uses nothing of Node's.
import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {
  asCount,
  asNumber,
  asPort,
  asText,
  type PlayerInfo,
  type ServerInfo,
  withoutAbsent,
} from '../server-info.ts';

export const SECTION_NAMES = [
  'info',
  'players',
  'rules',
  'game',
  'teams',
  'rotation',
  'perf',
  'build',
  'stats',
  'player_stats',
] as const;
export type SectionName = (typeof SECTION_NAMES)[number];

/** `JSON.parse` takes any depth, but whatever prints or copies the result would run out of stack. */
const MAX_DEPTH = 64;

export interface DqpRequest {
  sections: readonly string[];
  /** The revision that the client holds. */
  if_rev?: number;
}

export interface DqpBody {
  rev: number;
  etag: string;
  /** When the server took its snapshot, in Unix seconds. */
  ts: number;
  /** As the server sent them; empty when `unchanged`. */
  sections: Partial<Record<SectionName, unknown>>;
  unknown: string[];
  truncated: string[];
  unchanged: boolean;
}

export interface DqpError {
  code: string;
  error: string;
}

/** What a body says, in the shape that all protocols share. */
interface DqpAnswer {
  info: ServerInfo;
  players?: PlayerInfo[];
  rules?: Record<string, string>;
}

/** Returns undefined for a text that is not a JSON object. A blank text asks for `info`. */
export function parseRequest(text: string): DqpRequest | undefined {
  const request = text.trim() === '' ? {} : parseObject(text);
  if (!request) return undefined;
  const sections = asTexts(request.sections) ?? [];
  return {sections: sections.length > 0 ? sections : ['info'], if_rev: asNumber(request.if_rev)};
}

/** Reads a reply, of which any member may be missing. Throws `bad_reply` unless it is a JSON object. */
export function parseBody(text: string): DqpBody | DqpError {
  const body = parseObject(text);
  if (!body) throw new MusterError('bad_reply', 'it is not a JSON object');
  if (isDeeperThan(MAX_DEPTH, body)) throw new MusterError('bad_reply', `it nests over ${MAX_DEPTH} levels`);
  if ('error' in body) return {code: asText(body.code) ?? '', error: asText(body.error) ?? ''};
  return {
    rev: asNumber(body.rev) ?? 0,
    etag: asText(body.etag) ?? '',
    ts: asNumber(body.ts) ?? 0,
    sections: isObject(body.sections) ? body.sections : {},
    unknown: asTexts(body.unknown) ?? [],
    truncated: asTexts(body.truncated) ?? [],
    unchanged: body.unchanged === true,
  };
}

/** Takes what has the right type, and leaves out the rest. */
export function readSections({info, players, rules}: DqpBody['sections']): DqpAnswer {
  return withoutAbsent({
    info: isObject(info) ? readInfo(info) : {},
    players: Array.isArray(players) ? players.filter(isObject).map(readPlayer) : undefined,
    rules: isObject(rules) ? readRules(rules) : undefined,
  });
}

function readInfo(info: Record<string, unknown>): ServerInfo {
  return withoutAbsent({
    Name: asText(info.name),
    Map: asText(info.map),
    Game: asText(info.app) || asText(info.game_id) || asText(info.game),
    Version: asText(info.game_version) || asText(info.version),
    Mode: asText(info.mode),
    Region: asText(info.region),
    Port: asPort(info.port),
    QueryWebSocketPort: isObject(info.query) ? asPort(info.query.websocket_port) : undefined,
    Players: asCount(info.players),
    MaxPlayers: asCount(info.max_players),
    Bots: asCount(info.bots),
    PlayersLastRound: asCount(info.players_last_round),
    HasPassword: typeof info.visibility === 'string' ? info.visibility === 'password' : undefined,
    Description: asText(info.description),
    Tags: asTexts(info.tags),
    Custom: isObject(info.custom) ? info.custom : undefined,
  });
}

function readPlayer({name, score, duration, ping, bot}: Record<string, unknown>): PlayerInfo {
  return withoutAbsent({
    name: asText(name) ?? '',
    score: asNumber(score),
    durationSeconds: asNumber(duration),
    pingMs: ping === -1 ? undefined : asNumber(ping),
    bot: typeof bot === 'boolean' ? bot : undefined,
  });
}

function readRules(rules: Record<string, unknown>): Record<string, string> {
  const plain = Object.entries(rules).filter(([, value]) => typeof value !== 'object');
  return Object.fromEntries(plain.map(([name, value]) => [name, String(value)]));
}

function asTexts(value: unknown): string[] | undefined {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : undefined;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
