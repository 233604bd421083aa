import {encodeInfo, THE_SHIP_APP_ID} from '../../../protocol/a2s/info.ts';
import type {A2sInfo} from '../../../protocol/a2s/types.ts';
import {encodePlayers, encodeRules} from '../../../protocol/a2s/lists.ts';
import {decodeRequest, encodeChallenge, PING_REPLY} from '../../../protocol/a2s/messages.ts';
import {formatKeywords} from '../../../protocol/a2s/server-info.ts';
import {splitMessage} from '../../../protocol/a2s/split.ts';
import {fourByteCookies} from '../../host/request-limits.ts';
import {type Responder, type ResponderContext, SILENCE} from '../../host/responder.ts';
import {perPublicStatus, type PublicStatus} from '../../host/public-status.ts';

/** Any other makes some clients expect another split format. */
const PROTOCOL_VERSION = 17;
/**
 * qstat expects GoldSrc's split format from any app ID below 200, and then reads no long list. So while a
 * list is split, such an ID gives way to a stand-in; the game ID, which clients prefer, still has the real one.
 */
const APP_ID = {lowestForSplits: 200, highest: 0xffff, standIn: 0x7fff};
const ENVIRONMENT = process.platform === 'win32' ? 'w' : process.platform === 'darwin' ? 'm' : 'l';

export function a2sResponder({limits, publicStatus}: ResponderContext): Responder {
  const cookies = fourByteCookies();
  let serial = 0;
  const cached = (
    encode: (publicStatus: PublicStatus) => Buffer,
  ): ((publicStatus: PublicStatus) => Buffer[]) =>
    perPublicStatus((current) => splitMessage(encode(current), serial++));
  const players = cached(({players, facts}) =>
    encodePlayers(players, facts.steam?.appId === THE_SHIP_APP_ID),
  );
  const rules = cached(({rules}) => encodeRules(Object.entries(rules)));
  const info = cached((current) =>
    encodeInfo(toInfo(current, players(current).length > 1 || rules(current).length > 1)),
  );
  const replies = {info, players, rules};

  return (datagram, peer) => {
    const request = decodeRequest(datagram);
    if (!request) return undefined;
    const {kind, challenge} = request;
    if (kind === 'ping' || kind === 'challenge') {
      if (!limits.allowsDeprecated(peer.ip)) return SILENCE;
      return [kind === 'ping' ? PING_REPLY : encodeChallenge(cookies.issue(peer))];
    }
    if (cookies.accepts(peer, challenge))
      return limits.allowsWithCookie(peer.ip) ? replies[kind](publicStatus()) : SILENCE;
    return limits.allowsWithoutCookie(peer) ? [encodeChallenge(cookies.issue(peer))] : SILENCE;
  };
}

function toInfo({facts, dqpPort}: PublicStatus, hasSplitList: boolean): A2sInfo {
  const {Players = 0, Bots = 0, MaxPlayers = 0, Game = '', steam = {}} = facts;
  const {appId = 0} = steam;
  const suitsSplits = appId >= APP_ID.lowestForSplits && appId <= APP_ID.highest;
  const counts = {players: Players + Bots, maxPlayers: MaxPlayers};
  return {
    protocol: PROTOCOL_VERSION,
    name: facts.Name ?? '',
    map: facts.Map ?? '',
    folder: Game,
    game: facts.gameTitle ?? Game,
    appId: hasSplitList && !suitsSplits ? APP_ID.standIn : appId,
    ...counts,
    bots: Bots,
    serverType: facts.dedicated === false ? 'l' : 'd',
    environment: ENVIRONMENT,
    hasPassword: facts.HasPassword ?? false,
    vac: facts.secure ?? false,
    theShip: steam.theShip,
    version: facts.Version,
    port: facts.Port,
    steamId: steam.serverId,
    spectator: steam.spectator,
    keywords: formatKeywords(facts.Tags ?? [], {...counts, dqpPort}) || undefined,
    gameId: steam.gameId ?? (appId ? BigInt(appId) : undefined),
  };
}
