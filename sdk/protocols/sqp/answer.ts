import {
  CHUNK,
  CHUNK_HEADER_BYTES,
  encodeChunks,
  encodeInfo,
  encodeMetrics,
  encodeRecords,
  encodeRules,
} from '../../../protocol/sqp/chunks.ts';
import {
  decodeChallenge,
  decodeQuery,
  encodeChallenge,
  encodeResponse,
  MAX_PAYLOAD_BYTES,
} from '../../../protocol/sqp/packet.ts';
import {fourByteCookies} from '../../host/request-limits.ts';
import {type Responder, type ResponderContext, SILENCE} from '../../host/responder.ts';
import {perPublicStatus, type PublicStatus} from '../../host/public-status.ts';

const MAX_VERSION = 2;
const ALL_CHUNKS = 0x1f;

export function sqpResponder({limits, publicStatus}: ResponderContext): Responder {
  const cookies = fourByteCookies();
  const payloadsOf = perPublicStatus(() => new Map<number, Buffer>());

  return (datagram, peer) => {
    // A challenge that carries a token is another server's reply.
    if (decodeChallenge(datagram) === 0) {
      return limits.allowsWithoutCookie(peer) ? [encodeChallenge(cookies.issue(peer))] : SILENCE;
    }
    // SQP has no magic number: only our token tells a query from a packet of the game's own.
    const query = decodeQuery(datagram);
    if (!query || query.version > MAX_VERSION || !cookies.accepts(peer, query.token)) return undefined;
    if (!limits.allowsWithCookie(peer.ip)) return SILENCE;

    const current = publicStatus();
    const chunks = query.chunks & ALL_CHUNKS;
    const payload = payloadsOf(current).get(chunks) ?? encodePayload(current, chunks);
    payloadsOf(current).set(chunks, payload);
    return [encodeResponse(query.token, payload)];
  };
}

/** One packet, since few clients read more. The lists share the room that info and metrics leave. */
function encodePayload({facts, players, rules}: PublicStatus, chunks: number): Buffer {
  const info = encodeInfo({
    players: facts.Players ?? 0,
    maxPlayers: facts.MaxPlayers ?? 0,
    name: facts.Name ?? '',
    gameType: facts.Mode ?? '',
    buildId: facts.Version ?? '',
    map: facts.Map ?? '',
    port: facts.Port ?? 0,
  });
  const first = chunks & CHUNK.info ? [info] : [];
  const last = chunks & CHUNK.metrics ? [encodeMetrics(facts.metrics ?? [])] : [];

  const playerRows = players.map(({name, score, durationSeconds}) => ({
    name,
    score,
    duration: durationSeconds,
  }));
  const teamRows = Object.entries(facts.teams ?? {}).map(([name, team]) => ({name, players: team.players}));
  const lists = [
    {bit: CHUNK.rules, encode: (maxBytes: number) => encodeRules(rules, maxBytes)},
    {bit: CHUNK.players, encode: (maxBytes: number) => encodeRecords(playerRows, maxBytes)},
    {bit: CHUNK.teams, encode: (maxBytes: number) => encodeRecords(teamRows, maxBytes)},
  ].filter(({bit}) => chunks & bit);
  const roomBytes = (MAX_PAYLOAD_BYTES - encodeChunks([...first, ...last]).length) / lists.length;
  return encodeChunks([
    ...first,
    ...lists.map(({encode}) => encode(roomBytes - CHUNK_HEADER_BYTES)),
    ...last,
  ]);
}
