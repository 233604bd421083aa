import {asPort, parseCount, peopleAmong, type ServerInfo, withoutAbsent} from '../server-info.ts';
import type {A2sInfo} from './types.ts';
import {quirksOf, WIDE_COUNTS, withRules} from './quirks.ts';

const MAX_KEYWORD_BYTES = 255;
const DQP_PORT = 'dqp:';

/** What an info reply means. A few games keep the truth in their keywords, or in their rules. */
export function a2sServerInfo(info: A2sInfo, rules?: Record<string, string>): ServerInfo {
  const quirks = quirksOf(info);
  const {keywords: prefixes = {}} = quirks;
  const holdsNumber = (keyword: string): boolean =>
    [DQP_PORT, ...Object.values(prefixes)].some((prefix) => numberAfter(prefix, keyword) !== undefined);
  const facts: ServerInfo = {
    Name: info.name,
    Map: info.map,
    Game: info.folder || info.game,
    Version: info.version,
    Port: asPort(info.port),
    Players: peopleAmong(keywordNumber(info, prefixes.Players) ?? info.players, info.bots ?? 0),
    MaxPlayers: keywordNumber(info, prefixes.MaxPlayers) ?? info.maxPlayers,
    Bots: info.bots,
    HasPassword: info.hasPassword,
    Tags: keywordsOf(info)?.filter((keyword) => keyword !== '' && !holdsNumber(keyword)),
  };
  return withoutAbsent(withRules(facts, quirks, rules));
}

/** Where the same server answers DQP, if it says so. */
export function dqpPortOf(info: A2sInfo): number | undefined {
  return asPort(keywordNumber(info, DQP_PORT));
}

/** As many whole tags as leave room for DQP's port and, as in Rust, for counts that one byte cannot hold. */
export function formatKeywords(
  tags: readonly string[],
  {players, maxPlayers, dqpPort}: {players: number; maxPlayers: number; dqpPort?: number},
): string {
  const own = [
    ...(Math.max(players, maxPlayers) > 255
      ? [WIDE_COUNTS.Players + players, WIDE_COUNTS.MaxPlayers + maxPlayers]
      : []),
    ...(dqpPort ? [DQP_PORT + dqpPort] : []),
  ];
  const kept: string[] = [];
  for (const tag of tags.map((written) => written.replaceAll(',', ' '))) {
    if (Buffer.byteLength([...kept, tag, ...own].join()) <= MAX_KEYWORD_BYTES) kept.push(tag);
  }
  return [...kept, ...own].join();
}

function keywordsOf({keywords}: A2sInfo): string[] | undefined {
  return keywords?.split(',').map((keyword) => keyword.trim());
}

function keywordNumber(info: A2sInfo, prefix: string | undefined): number | undefined {
  if (prefix === undefined) return undefined;
  return keywordsOf(info)
    ?.map((keyword) => numberAfter(prefix, keyword))
    .findLast((number) => number !== undefined);
}

function numberAfter(prefix: string, keyword: string): number | undefined {
  return keyword.startsWith(prefix) ? parseCount(keyword.slice(prefix.length)) : undefined;
}
