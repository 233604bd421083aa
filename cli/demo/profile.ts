import {randomInt} from 'node:crypto';
import type {StatusFacts} from '../../sdk/status.ts';
import {COLORS, COMMUNITIES, type DemoGame, HOUSE_RULES, MODS, MOTTOS} from './catalog.ts';
import {chance, pick, pickSome} from './chance.ts';

/** What stays the same about a simulated server. */
export function inventProfile(game: DemoGame): StatusFacts & {MaxPlayers: number} {
  const [community, Region] = pick(COMMUNITIES);
  const Mode = pick(game.modes);
  const Tags = pickSome(game.tags, randomInt(4));
  const modCount = Tags.includes('modded') ? randomInt(6, MODS.length) : randomInt(4);
  const mods = pickSome(MODS, modCount).map((name) => ({
    name,
    version: `1.${randomInt(12)}.${randomInt(6)}`,
  }));
  const tickRate = pick([30, 60, 128]);
  const difficulty = pick(['easy', 'normal', 'hard']);
  return {
    Name: pick([
      `${community} #${randomInt(1, 10)}`,
      `${community} | ${Mode}`,
      `${community} | ${Mode} | ${pick(MOTTOS)}`,
      `${community} — ${pick(MOTTOS)}`,
    ]),
    Game: game.title,
    Version: pick(game.versions),
    Mode,
    Region,
    MaxPlayers: pick(game.slots),
    HasPassword: chance(0.12),
    Description: chance(0.85) ? inventDescription(community, Mode) : undefined,
    Tags,
    Custom: {difficulty, tickRate},
    Details:
      mods.length > 0 ? {mods, mapRotation: game.maps, restartsAt: `0${randomInt(3, 7)}:00 UTC`} : undefined,
    tickRate,
    rules: {difficulty, friendly_fire: Tags.includes('friendly-fire'), map_votes: chance(0.5)},
  };
}

function inventDescription(community: string, mode: string): string {
  const rules = pickSome(HOUSE_RULES, randomInt(2, 5)).map((rule) => `[*]${rule}`);
  return (
    `[CENTER][B][COLOR=${pick(COLORS)}]Welcome to ${community}[/COLOR][/B][/CENTER]` +
    `${mode} all day, and a tournament every ${pick(['[S]Friday[/S] Saturday', 'Sunday', 'month'])}.[LF]` +
    `[B]House rules[/B][LIST]${rules.join('')}[/LIST]`
  );
}
