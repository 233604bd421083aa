// Finds what the operator wrote, in the file and in the environment. load.ts gives it its meaning.
import {distance} from 'fastest-levenshtein';
import {nearestName} from '../../common/nearest-name.ts';
import {GAME_NAME_PATTERN} from '../../protocol/games.ts';
import {quote} from '../../protocol/text.ts';
import {badSetting} from './bad-setting.ts';
import {DEFINITIONS} from './definitions.ts';
import {parseIni} from './ini.ts';
import {KNOWN, type Known, knownOfGame} from './known.ts';

export interface Written {
  /** By the label of the setting. */
  values: Map<string, {text: string; where: string}>;
  /** The names of the games, in the order in which they first appear. */
  games: Set<string>;
}

const GAME_NAME = new RegExp(`^${GAME_NAME_PATTERN}$`);

export function fromFile(text: string, path: string): Written {
  const written: Written = {values: new Map(), games: new Set()};
  for (const {name: section, line: sectionLine, entries} of parseIni(text, path)) {
    const game = gameOfSection(section, `${path}, line ${sectionLine}`);
    if (game !== undefined) written.games.add(game);
    const keys = game === undefined ? keysOfSection(section) : knownOfGame(game);
    if (section !== '' && keys.length === 0 && entries.length > 0) {
      const nearest = nearestName(section, [...KNOWN.map((known) => known.section), 'GAME name']);
      throw badSetting(
        `${path}, line ${sectionLine}: unknown section ${quote(section)}; the nearest valid one is [${nearest}]`,
      );
    }
    for (const {key, value, line} of entries) {
      const where = `${path}, line ${line}`;
      const known = keys.find((candidate) => candidate.key.toLowerCase() === key.toLowerCase());
      if (!known) {
        const place = section === '' ? 'before any [SECTION]' : `in section ${quote(section)}`;
        const nearest = nearestLabel(key, [...keys, ...KNOWN, ...knownOfGame('name')]);
        throw badSetting(`${where}: unknown key ${key} ${place}; the nearest valid one is ${nearest}`);
      }
      if ((written.values.get(known.label)?.text ?? value) !== value)
        throw badSetting(`${where}: ${known.label} is set twice`);
      written.values.set(known.label, {text: value, where});
    }
  }
  return written;
}

function keysOfSection(section: string): Known[] {
  return KNOWN.filter((known) => known.section === section.toUpperCase());
}

function gameOfSection(section: string, where: string): string | undefined {
  const name = /^game\b\s*(.*)$/is.exec(section)?.[1]?.toLowerCase();
  if (name === undefined || GAME_NAME.test(name)) return name;
  throw badSetting(
    `${where}: a game's section needs a name of up to 32 letters, digits and dashes, such as [GAME harbor-siege], ` +
      `not ${quote(section)}`,
  );
}

function nearestLabel(key: string, candidates: Known[]): string | undefined {
  const nearest = nearestName(
    key,
    candidates.map((known) => known.key),
  );
  return candidates.find((known) => known.key === nearest)?.label;
}

/** Adds the environment's settings, which replace those of the file. A variable can also add a game. */
export function addEnvironment({values, games}: Written, env: NodeJS.ProcessEnv): void {
  for (const [name, value = ''] of Object.entries(env)) {
    const section = /^MUSTER_([^_]+)_/i.exec(name)?.[1]?.toLowerCase();
    if (section === undefined || isServiceLink(name, value)) continue;
    const possibleGames = gamesOfVariable(name);
    const candidates = [...KNOWN, ...[...games, ...possibleGames].flatMap(knownOfGame)];
    const known = candidates.find(({variable}) => squeeze(variable) === squeeze(name));
    if (known) {
      values.set(known.label, {text: value.trim(), where: name});
      for (const game of possibleGames) if (known.section === `GAME ${game}`) games.add(game);
      continue;
    }
    // A variable that resembles no setting, such as MUSTER_API_KEY, is meant for something else.
    const nearest = nearestName(
      name,
      candidates.map(({variable}) => variable),
    );
    const isOurs = section in DEFINITIONS || possibleGames.some((game) => games.has(game));
    if (isOurs || distance(name.toUpperCase(), nearest) <= 2)
      throw badSetting(`unknown variable ${quote(name)}; the nearest valid one is ${nearest}`);
  }
}

/** In MUSTER_GAME_RED_FOX_TITLE, the name of the game could be `red` or `red-fox`. */
function gamesOfVariable(variable: string): string[] {
  const words = /^muster_game_(.*)_/.exec(variable.toLowerCase())?.[1]?.split('_') ?? [];
  return words.map((_, last) => words.slice(0, last + 1).join('-')).filter((name) => GAME_NAME.test(name));
}

function squeeze(variable: string): string {
  return variable.replaceAll('_', '').toUpperCase();
}

/** Kubernetes sets such variables for every Service. One named muster-server even gets a MUSTER_SERVER_PORT. */
function isServiceLink(name: string, value: string): boolean {
  const isPortUrl = name.endsWith('_PORT') && /^(tcp|udp|sctp):\/\//.test(value);
  return isPortUrl || /_SERVICE_(HOST|PORT)|_PORT_\d+_(TCP|UDP|SCTP)/.test(name);
}
