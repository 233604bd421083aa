/** The fields that many servers share a value of, each under its name in filters, sort orders and URLs. */
export const LABEL_FIELDS = {
  game: 'Game',
  map: 'Map',
  mode: 'Mode',
  version: 'Version',
  region: 'Region',
  country: 'Country',
} as const;

export type Label = keyof typeof LABEL_FIELDS;
export const LABELS = Object.keys(LABEL_FIELDS) as Label[];

export const SORT_KEYS = ['players', 'name', ...LABELS, 'ping'] as const;
