import {isObject} from '../../../common/is-object.ts';
import {malformed} from '../../../protocol/bytes.ts';
import {
  asCount,
  asText,
  type PlayerInfo,
  type ServerInfo,
  withoutAbsent,
} from '../../../protocol/server-info.ts';

/** Real descriptions nest a few levels. Deeper parts are left out, so that they cannot use up the stack. */
const MAX_TEXT_DEPTH = 16;

/** In both editions, `§` and one more character set a colour or a style. */
export function withoutFormatting(text: string): string {
  return text.replace(/§.?/gu, '');
}

/** Reads the JSON of a status reply, in which any member may be missing or of another type. */
export function readStatus(json: string): {info: ServerInfo; players: PlayerInfo[]} {
  const status = parseJson(json);
  if (!isObject(status)) throw malformed('it is not a JSON object');
  const players = isObject(status.players) ? status.players : {};
  const version = isObject(status.version) ? asText(status.version.name) : undefined;
  const sample: unknown[] = Array.isArray(players.sample) ? players.sample : [];
  const lines = withoutFormatting(plainText(status.description)).split('\n');
  return {
    info: withoutAbsent({
      // A server has no name, and lists show the first line of its description in its place.
      Name: lines.map((line) => line.trim()).find(Boolean),
      Game: 'minecraft',
      Version: version && withoutFormatting(version),
      Players: asCount(players.online),
      MaxPlayers: asCount(players.max),
    }),
    players: sample.filter(isObject).map(({name}) => ({name: withoutFormatting(asText(name) ?? '')})),
  };
}

/** A text is a string, a list of texts, or an object whose `text` is followed by those in `extra`. */
function plainText(part: unknown, depth = 0): string {
  if (typeof part === 'string') return part;
  const children: unknown = isObject(part) ? [part.text, part.extra] : part;
  if (!Array.isArray(children) || depth === MAX_TEXT_DEPTH) return '';
  return children.map((child) => plainText(child, depth + 1)).join('');
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw malformed('it is not JSON');
  }
}
