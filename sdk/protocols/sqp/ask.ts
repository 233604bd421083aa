import {codeOf} from '../../../common/errors.ts';
import {type ByteReader, malformed} from '../../../protocol/bytes.ts';
import {Reassembly} from '../../../protocol/reassembly.ts';
import {asNumber, asPort, asText, type PlayerInfo, withoutAbsent} from '../../../protocol/server-info.ts';
import {
  CHUNK,
  decodeFirstChunk,
  readInfo,
  readMetrics,
  readRecords,
  readRules,
} from '../../../protocol/sqp/chunks.ts';
import type {SqpRecord} from '../../../protocol/sqp/types.ts';
import {decodeChallenge, decodeResponse, encodeChallenge, encodeQuery} from '../../../protocol/sqp/packet.ts';
import type {Conversation} from '../../query/conversation.ts';
import {MAX_BYTES} from '../../query/limits.ts';
import type {Answer, QueryOptions} from '../../query/types.ts';

const TOKEN_RESET = encodeQuery({token: 0, version: 1, chunks: CHUNK.info});

type ChunkName = keyof typeof CHUNK;

export async function askSqp(conversation: Conversation, options: QueryOptions): Promise<Answer> {
  const info = await conversation.attempt(async () => {
    const chunk = decodeFirstChunk(await fetchPayload(conversation, 'info', 1), readInfo, options.encoding);
    if (!chunk) throw malformed('it holds no server info');
    return chunk;
  });
  const extra = async <Chunk>(
    name: Exclude<ChunkName, 'info'>,
    read: (body: ByteReader) => Chunk,
  ): Promise<Chunk | undefined> => {
    if (!options[name]) return undefined;
    return conversation.optional(name, async (isRetry) => {
      // Unity's SDK sends metrics only in version 2, which its sample server ignores.
      const version = name === 'metrics' && !isRetry ? 2 : 1;
      return decodeFirstChunk(await fetchPayload(conversation, name, version), read, options.encoding);
    });
  };

  const players = await extra('players', readRecords);
  if (players && players.length < info.players) {
    conversation.warnings.push(`The server listed ${players.length} of its ${info.players} players.`);
  }
  return withoutAbsent({
    info: withoutAbsent({
      Name: info.name,
      Map: info.map,
      Mode: info.gameType,
      Version: info.buildId,
      Port: asPort(info.port),
      Players: info.players,
      MaxPlayers: info.maxPlayers,
    }),
    players: players?.map(toPlayer),
    rules: await extra('rules', readRules),
    sqp: withoutAbsent({
      players,
      teams: await extra('teams', readRecords),
      metrics: await extra('metrics', readMetrics),
    }),
  });
}

/** Servers forget a token at its first use, so each chunk starts with a challenge. */
async function fetchPayload(conversation: Conversation, name: ChunkName, version: number): Promise<Buffer> {
  const reassembly = new Reassembly((name === 'info' ? MAX_BYTES.info : MAX_BYTES.lists).received);
  try {
    const token = await conversation.ask(encodeChallenge(0), decodeChallenge);
    return await conversation.ask(encodeQuery({token, version, chunks: CHUNK[name]}), (datagram) => {
      const part = decodeResponse(datagram, token);
      return part && reassembly.add(part);
    });
  } catch (error) {
    // FPSSample gives a socket no second token until a query has used up the first, which may have been lost.
    if (codeOf(error) === 'timeout') conversation.tell(TOKEN_RESET);
    throw error;
  }
}

function toPlayer(record: SqpRecord): PlayerInfo {
  const field = (pattern: RegExp): unknown =>
    Object.entries(record).find(([name]) => pattern.test(name))?.[1];
  return withoutAbsent({
    name: asText(field(/^(player_?)?name$/i)) ?? '',
    score: asNumber(field(/^score$/i)),
    durationSeconds: asNumber(field(/^duration$/i)),
  });
}
