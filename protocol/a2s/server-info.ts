import {asCount, asPort, type ServerInfo, withoutAbsent} from '../server-info.ts';
import {type A2sInfo, appIdOf} from './info.ts';

const RUST = 252_490;
const SQUAD = 393_380;
const BATTALION_1944 = 489_940;
const MAX_KEYWORD_BYTES = 255;

/** What an info reply means. A few games keep the truth in their keywords, or in their rules. */
export function a2sServerInfo(info: A2sInfo, rules: Record<string, string> = {}): ServerInfo {
  const appId = appIdOf(info);
  const keywords = info.keywords?.split(',').map((keyword) => keyword.trim());
  const hasWideCounts = appId === RUST || info.players === 255 || info.maxPlayers === 255;
  const wideCount = (prefix: string): number | undefined =>
    hasWideCounts ? asCount(keywordNumber(info, prefix)) : undefined;
  const isTag = (keyword: string): boolean =>
    keyword !== '' && !/^dqp:\d+$/.test(keyword) && !(hasWideCounts && /^[cm]p\d+$/.test(keyword));

  const result: ServerInfo = {
    Name: info.name,
    Map: info.map,
    Game: info.folder || info.game,
    Version: info.version,
    Port: asPort(info.port),
    Players: Math.max(0, (wideCount('cp') ?? info.players) - (info.bots ?? 0)),
    MaxPlayers: wideCount('mp') ?? info.maxPlayers,
    Bots: info.bots,
    HasPassword: info.hasPassword,
    Tags: keywords?.filter(isTag),
  };
  if (appId === SQUAD && rules.Password_b) result.HasPassword = rules.Password_b === 'true';
  if (appId === BATTALION_1944 && rules.bat_name_s) {
    result.Name = rules.bat_name_s;
    result.Players = asCount(Number(rules.bat_player_count_s)) ?? result.Players;
    result.MaxPlayers = asCount(Number(rules.bat_max_players_i)) ?? result.MaxPlayers;
    result.HasPassword = rules.bat_has_password_s === 'Y';
  }
  return withoutAbsent(result);
}

/** Where the same server answers DQP, if it says so. */
export function dqpPortOf(info: A2sInfo): number | undefined {
  return asPort(keywordNumber(info, 'dqp:'));
}

/** As many whole tags as leave room for DQP's port and, as in Rust, for counts that one byte cannot hold. */
export function formatKeywords(
  tags: readonly string[],
  {players, maxPlayers, dqpPort}: {players: number; maxPlayers: number; dqpPort?: number},
): string {
  const own = [
    ...(Math.max(players, maxPlayers) > 255 ? [`cp${players}`, `mp${maxPlayers}`] : []),
    ...(dqpPort ? [`dqp:${dqpPort}`] : []),
  ];
  const kept: string[] = [];
  for (const tag of tags.map((written) => written.replaceAll(',', ' '))) {
    if (Buffer.byteLength([...kept, tag, ...own].join()) <= MAX_KEYWORD_BYTES) kept.push(tag);
  }
  return [...kept, ...own].join();
}

function keywordNumber({keywords = ''}: A2sInfo, prefix: string): number {
  const keyword = keywords
    .split(',')
    .findLast((word) => word.startsWith(prefix) && /^\d+$/.test(word.slice(prefix.length)));
  return Number(keyword?.slice(prefix.length));
}
