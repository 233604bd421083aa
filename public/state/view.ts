import type {ServerFilter, SortKey} from '../../sdk/list/index.ts';
import {LABELS} from '../../sdk/list/labels.ts';

export const SWITCHES = [
  {key: 'notEmpty', parameter: 'not-empty', label: 'Not empty'},
  {key: 'notFull', parameter: 'not-full', label: 'Not full'},
  {key: 'noPassword', parameter: 'no-password', label: 'No password'},
  {key: 'official', parameter: 'official', label: 'Official'},
  {key: 'favourites', parameter: 'favourites', label: 'Favourites'},
] as const;

const TEXT_FILTERS = ['search', 'game', 'map', 'mode', 'region', 'country'] as const;
/** Starts the name of a parameter that filters on a value in `Custom`, as in `custom.ranked=true`. */
export const CUSTOM_PREFIX = 'custom.';
const SORT_KEYS: SortKey[] = ['players', 'name', ...LABELS];

export interface Filter extends ServerFilter {
  version?: string[];
  custom?: Record<string, string[]>;
  favourites?: boolean;
}

export interface Order {
  by: SortKey;
  reverse: boolean;
}

/** What the visitor is looking at. The page keeps it in its URL, and the embed in its attributes. */
export interface View {
  filter: Filter;
  order: Order;
  /** The ID of the server whose details are open. */
  server?: string;
  /** The join code of the server whose details are open. */
  code?: string;
}

export const VIEW_PARAMETERS = [
  ...TEXT_FILTERS,
  'version',
  ...SWITCHES.map(({parameter}) => parameter),
  'sort',
  'reverse',
];

export function readView(parameters: URLSearchParams): View {
  const isOn = (name: string): boolean => !['0', 'false'].includes(parameters.get(name) ?? 'false');
  const all = (name: string): string[] => [...new Set(parameters.getAll(name))].filter(Boolean);
  const customNames = [...parameters.keys()].filter((name) => name.startsWith(CUSTOM_PREFIX));
  const filter: Filter = {
    tags: all('tag'),
    version: all('version'),
    custom: Object.fromEntries(customNames.map((name) => [name.slice(CUSTOM_PREFIX.length), all(name)])),
  };
  for (const name of TEXT_FILTERS) filter[name] = parameters.get(name) ?? '';
  for (const {key, parameter} of SWITCHES) filter[key] = isOn(parameter);
  const by = SORT_KEYS.find((key) => key === parameters.get('sort')) ?? 'players';
  const [server, code] = ['server', 'code'].map((name) => parameters.get(name) || undefined);
  return {filter, order: {by, reverse: isOn('reverse')}, server, code: server ? undefined : code};
}

/** A query string with its question mark, or nothing for the default view. */
export function writeView({filter, order, server, code}: Partial<View>): string {
  const parameters = filterParameters(filter ?? {});
  if (order && order.by !== 'players') parameters.set('sort', order.by);
  if (order?.reverse) parameters.set('reverse', '1');
  if (server) parameters.set('server', server);
  if (code) parameters.set('code', code);
  return parameters.size > 0 ? `?${parameters}` : '';
}

/** The part of a filter that `filterServers` takes. */
export function serverFilterOf(filter: Filter): ServerFilter {
  const shared = {...filter};
  delete shared.favourites;
  return shared;
}

export function countFilters(filter: Filter): number {
  return filterParameters(filter).size;
}

function filterParameters(filter: Filter): URLSearchParams {
  const parameters = new URLSearchParams();
  for (const name of TEXT_FILTERS) if (filter[name]) parameters.set(name, filter[name]);
  for (const version of filter.version ?? []) parameters.append('version', version);
  for (const tag of filter.tags ?? []) parameters.append('tag', tag);
  for (const [path, values] of Object.entries(filter.custom ?? {}))
    for (const value of values) parameters.append(CUSTOM_PREFIX + path, value);
  for (const {key, parameter} of SWITCHES) if (filter[key]) parameters.set(parameter, '1');
  return parameters;
}
