import {type Definition, DEFINITIONS} from './definitions.ts';

/** A setting with all its names. */
export interface Known extends Definition {
  section: string;
  key: string;
  /** `[SERVER] port` */
  label: string;
  /** `MUSTER_SERVER_PORT` */
  variable: string;
}

export const KNOWN: Known[] = Object.entries(DEFINITIONS).flatMap(([section, keys]) =>
  Object.entries<Definition>(keys).map(([key, definition]) => ({
    ...definition,
    section,
    key,
    label: `[${section.toUpperCase()}] ${key}`,
    variable: `MUSTER_${section}_${key.replace(/([a-z\d])([A-Z])/g, '$1_$2')}`.toUpperCase(),
  })),
);
