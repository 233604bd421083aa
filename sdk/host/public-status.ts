import type {QueryFacts, StatusPlayer} from '../query-facts.ts';
import type {StatusFacts} from '../status.ts';
import type {PlayerDetail} from './options.ts';
import type {Statistics} from './statistics.ts';

/** All that the host may say at one moment. Whatever is private has already been taken out. */
export interface PublicStatus {
  takenAtMs: number;
  facts: Omit<StatusFacts, 'playerList' | 'rules'>;
  players: ListedPlayer[];
  playerDetail: PlayerDetail;
  hasUnlistedPlayers: boolean;
  rules: Record<string, string>;
  statistics?: Statistics;
  /** Where others reach DQP, while it is on. */
  dqpPort?: number;
}

interface ListedPlayer extends Pick<StatusPlayer, 'name' | 'pingMs' | 'bot' | 'userId' | 'state'> {
  score: number;
  durationSeconds: number;
}

interface Privacy {
  playerDetail: PlayerDetail;
  maxPlayersListed: number;
}

/** Games often publish all their settings in one go, and forget which of them are these. */
const looksSecret = /passw(or)?d|secret|token|api_?key/i;

export function toPublicStatus(
  {playerList = [], rules = {}, ...facts}: StatusFacts,
  privacy: Privacy,
): PublicStatus {
  const {playerDetail, maxPlayersListed} = privacy;
  const takenAtMs = Date.now();
  const named = showsNames(playerDetail) ? playerList : [];
  const players = named.slice(0, maxPlayersListed).map((player) => ({
    name: String(player.name ?? ''),
    score: Math.round(player.score ?? 0) || 0,
    durationSeconds: Math.max(0, Math.floor((takenAtMs - (player.joinedAtMs ?? takenAtMs)) / 1000)) || 0,
    ...(playerDetail === 'full' && {
      pingMs: player.pingMs,
      bot: player.bot ?? false,
      userId: player.userId,
      state: player.state,
    }),
  }));
  const hasUnlistedPlayers = named.length > players.length;
  return {takenAtMs, facts, players, playerDetail, hasUnlistedPlayers, rules: publicRules(rules)};
}

export function showsNames(detail: PlayerDetail): boolean {
  return detail === 'full' || detail === 'names';
}

/** Makes a function that works its result out once for each public status. */
export function perPublicStatus<Result>(
  derive: (publicStatus: PublicStatus) => Result,
): (publicStatus: PublicStatus) => Result {
  let cached: {publicStatus: PublicStatus; result: Result} | undefined;
  return (publicStatus) => {
    if (cached?.publicStatus !== publicStatus) cached = {publicStatus, result: derive(publicStatus)};
    return cached.result;
  };
}

function publicRules(rules: NonNullable<QueryFacts['rules']>): Record<string, string> {
  const entries = Object.entries(rules).flatMap(([name, rule]): [string, string][] => {
    if (rule === undefined || rule === null) return [];
    if (typeof rule === 'object') return rule.protected === false ? [[name, String(rule.value)]] : [];
    return typeof rule !== 'boolean' && looksSecret.test(name) ? [] : [[name, String(rule)]];
  });
  return Object.fromEntries(entries);
}
