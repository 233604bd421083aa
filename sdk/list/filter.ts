import {MusterError} from '../../common/errors.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import type {ListEntry} from '../../protocol/list.ts';
import {type CustomFilter, customTests} from './custom-filter.ts';
import {anyOf, fold, oncePerEntry} from './fold.ts';
import {type Label, LABEL_FIELDS, LABELS} from './labels.ts';

/** A server must meet everything that is given. Texts ignore case, accents and colour codes; an empty one asks for nothing. */
export interface ServerFilter {
  /** Words that must all occur in the name, game, map, mode, region, room, tags or address. */
  search?: string;
  game?: string;
  map?: string;
  mode?: string;
  /** One version, or several of which the server must have one. */
  version?: string | readonly string[];
  region?: string;
  country?: string;
  /** The server must have all of these. */
  tags?: readonly string[];
  custom?: CustomFilter;
  notEmpty?: boolean;
  notFull?: boolean;
  noPassword?: boolean;
  official?: boolean;
  /** Leaves out servers that the checker found offline. Those not checked yet stay. */
  notOffline?: boolean;
}

const FILTER_NAMES: NamesOf<ServerFilter> = {
  search: true,
  game: true,
  map: true,
  mode: true,
  version: true,
  region: true,
  country: true,
  tags: true,
  custom: true,
  notEmpty: true,
  notFull: true,
  noPassword: true,
  official: true,
  notOffline: true,
};

type Test = (server: ListEntry) => boolean | undefined;

const searchText = oncePerEntry(({Name, Game, Map, Mode, Region, Room, Tags = [], Hostname, IP, Port = 0}) =>
  fold([Name, Game, Map, Mode, Region, Room, ...Tags, Hostname, IP && formatEndpoint(IP, Port)].join(' ')),
);

/** Keeps the order, so a sorted list need not be sorted again when only the filter changes. */
export function filterServers<Server extends ListEntry>(
  servers: readonly Server[],
  filter: ServerFilter,
): Server[] {
  checkFilter(filter);
  const tests: Test[] = [];
  if (filter.notEmpty) tests.push(({Players = 0}) => Players > 0);
  if (filter.notFull) tests.push(({Players = 0, MaxPlayers = 0}) => MaxPlayers === 0 || Players < MaxPlayers);
  if (filter.noPassword) tests.push((server) => !server.HasPassword);
  if (filter.official) tests.push((server) => server.IsOfficial);
  if (filter.notOffline) tests.push((server) => server.SQPStatus !== 'offline');
  for (const label of LABELS) {
    const isWanted = anyOf([filter[label] ?? []].flat());
    if (isWanted) tests.push((server) => isWanted(server[LABEL_FIELDS[label]] ?? ''));
  }
  for (const isWanted of (filter.tags ?? []).flatMap((tag) => anyOf([tag]) ?? []))
    tests.push(({Tags}) => Tags?.some(isWanted));
  tests.push(...customTests(filter.custom ?? {}));
  const words = fold(filter.search ?? '').match(/\S+/g);
  if (words) {
    tests.push((server) => {
      const text = searchText(server);
      return words.every((word) => text.includes(word));
    });
  }
  return tests.reduce((kept, test) => kept.filter(test), [...servers]);
}

function checkFilter(filter: ServerFilter): void {
  checkNames('A filter', filter, FILTER_NAMES);
  const isText = (value: unknown): boolean => typeof value === 'string';
  const textsOf = (name: 'search' | Label): unknown[] =>
    name === 'version' ? [filter[name] ?? ''].flat() : [filter[name] ?? ''];
  const notText = (['search', ...LABELS] as const).find((name) => !textsOf(name).every(isText));
  if (notText) throw new MusterError('invalid_option', `A filter's ${notText} must be a string.`);
  const tags: unknown = filter.tags ?? [];
  if (!Array.isArray(tags) || !tags.every(isText))
    throw new MusterError('invalid_option', "A filter's tags must be an array of strings.");
}
