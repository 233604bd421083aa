import {parseCount, type ServerInfo} from '../server-info.ts';
import {appIdOf} from './info.ts';
import type {A2sInfo} from './types.ts';

/** How one game departs from A2S. */
interface Quirks {
  /** Facts that are wrong in the info reply, each with the rule that holds the true value. */
  rules?: {Name?: string; Players?: string; MaxPlayers?: string; HasPassword?: string};
  /** Counts that are wrong in the info reply, each with the start of the keyword that holds the true value. */
  keywords?: {Players?: string; MaxPlayers?: string};
  /** The name of an entry in the player list that is no player. */
  falsePlayer?: string;
}

/** Rust's way to send counts that one byte cannot hold. A `QueryHost` uses it too. */
export const WIDE_COUNTS = {Players: 'cp', MaxPlayers: 'mp'};

/** By Steam app ID. */
const QUIRKS: Record<number, Quirks> = {
  // Counter-Strike: Global Offensive
  730: {falsePlayer: 'Max Players'},
  // Rust
  252_490: {keywords: WIDE_COUNTS},
  // Squad
  393_380: {rules: {Players: 'PlayerCount_i', HasPassword: 'Password_b'}},
  // Battalion 1944
  489_940: {
    rules: {
      Name: 'bat_name_s',
      Players: 'bat_player_count_s',
      MaxPlayers: 'bat_max_players_i',
      HasPassword: 'bat_has_password_s',
    },
  },
  // Mordhau
  629_760: {keywords: {Players: 'B:'}},
};

export function quirksOf(info: A2sInfo): Quirks {
  const mayBeClamped = info.players === 255 || info.maxPlayers === 255;
  return {keywords: mayBeClamped ? WIDE_COUNTS : undefined, ...QUIRKS[appIdOf(info)]};
}

/** Corrects the facts that a game keeps in its rules. If those did not arrive, the facts are unknown. */
export function withRules(
  facts: ServerInfo,
  {rules: names = {}}: Quirks,
  rules?: Record<string, string>,
): ServerInfo {
  const read = <Name extends keyof typeof names>(
    name: Name,
    parse: (text: string) => ServerInfo[Name],
  ): ServerInfo[Name] => {
    const rule = names[name];
    if (rule === undefined) return facts[name];
    return rules && ((rules[rule] ? parse(rules[rule]) : undefined) ?? facts[name]);
  };
  return {
    ...facts,
    Name: read('Name', String),
    Players: read('Players', parseCount),
    MaxPlayers: read('MaxPlayers', parseCount),
    HasPassword: read('HasPassword', (text) => text === 'Y' || text === 'true'),
  };
}
