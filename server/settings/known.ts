import {type Definition, DEFINITIONS, GAME_DEFINITIONS} from './definitions.ts';

/** A setting with all its names. */
export interface Known extends Definition {
  /** `SERVER` or `GAME harbor` */
  section: string;
  key: string;
  /** `[SERVER] port` */
  label: string;
  /** `MUSTER_SERVER_PORT` */
  variable: string;
}

/** The settings that every master has. */
export const KNOWN: Known[] = Object.entries(DEFINITIONS).flatMap(([section, keys]) =>
  describe(section.toUpperCase(), keys),
);

export function knownOfGame(name: string): Known[] {
  return describe(`GAME ${name}`, GAME_DEFINITIONS);
}

function describe(section: string, keys: Record<string, Definition>): Known[] {
  return Object.entries(keys).map(([key, definition]) => ({
    ...definition,
    section,
    key,
    label: `[${section}] ${key}`,
    variable: `MUSTER_${section}_${key.replace(/([a-z\d])([A-Z])/g, '$1_$2')}`
      .replace(/[ -]/g, '_')
      .toUpperCase(),
  }));
}
