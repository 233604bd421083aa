import {setTimeout as sleep} from 'node:timers/promises';
import {codeOf} from '../common/errors.ts';
import type {ListEntry} from '../protocol/list.ts';
import {harmless} from '../protocol/text.ts';
import {filterServers, type ServerFilter} from '../sdk/list/filter.ts';
import {ListClient, type ListResult} from '../sdk/list/list-client.ts';
import {type SortKey, sortServers} from '../sdk/list/sort.ts';
import {type PingedServer, pingServers} from '../sdk/ping-servers.ts';
import {countryCode} from './country-code.ts';
import {listStorage} from './list-storage.ts';
import {formatServers} from './list-table.ts';
import {printJson} from './print-json.ts';

export interface ListOptions extends Omit<ServerFilter, 'version' | 'tags' | 'noPassword'> {
  gameVersion?: string[];
  tag?: string[];
  password: boolean;
  json?: boolean;
  ping?: boolean;
  sort: SortKey;
  reverse?: boolean;
  limit?: number;
  watch?: boolean;
  interval: number;
  cache?: string;
}

const CLEAR_SCREEN = '\x1b[H\x1b[2J';
const CLEAR_LINE = '\r\x1b[K';

export async function list(masters: string[], given: ListOptions): Promise<void> {
  const country = given.country && countryCode(given.country);
  const options = {...given, country, ping: given.ping || given.sort === 'ping'};
  const client = new ListClient({masters, storage: listStorage(options.cache)});
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

  for (let shown: string | undefined; ; await sleep(options.interval * 1000)) {
    const result = await client.refresh();
    const servers = await choose(result.servers, options);
    const version = options.watch ? JSON.stringify([result.stale, servers]) : '';
    if (version !== shown) print(result, servers, options);
    if (!options.watch) return;
    shown = version;
  }
}

async function choose(all: readonly ListEntry[], options: ListOptions): Promise<PingedServer[]> {
  const {search, game, map, mode, region, country, custom, notEmpty, notFull, notOffline, official} = options;
  const renamed = {version: options.gameVersion, tags: options.tag, noPassword: !options.password};
  const filter = {
    search,
    game,
    map,
    mode,
    region,
    country,
    custom,
    notEmpty,
    notFull,
    notOffline,
    official,
    ...renamed,
  };
  // Whether a server is empty or full is judged by its own answer, where we ask for one.
  const candidates = options.ping
    ? await pingWithProgress(filterServers(all, {...filter, notEmpty: false, notFull: false}))
    : all;
  const order = {by: options.sort, reverse: options.reverse};
  return sortServers(filterServers(candidates, filter), order).slice(0, options.limit);
}

async function pingWithProgress(servers: ListEntry[]): Promise<PingedServer[]> {
  if (!process.stderr.isTTY) return pingServers(servers);
  let done = 0;
  const show = (): boolean => process.stderr.write(`${CLEAR_LINE}Pinging: ${done} of ${servers.length}`);
  const timer = setInterval(show, 100);
  show();
  try {
    return await pingServers(servers, {onResult: (_server, count) => (done = count)});
  } finally {
    clearInterval(timer);
    process.stderr.write(CLEAR_LINE);
  }
}

function print(result: ListResult, servers: PingedServer[], options: ListOptions): void {
  if (options.json) return printJson({...result, servers}, {oneLine: options.watch});
  const isScreen = options.watch && process.stdout.isTTY;
  const notes = notesOn(result, options);
  const fitting = isScreen ? servers.slice(0, Math.max(1, process.stdout.rows - 3 - notes.length)) : servers;
  const total = result.servers.length;
  const count = `${fitting.length === total ? '' : `${fitting.length} of `}${total} server${total === 1 ? '' : 's'}`;
  const table = fitting.length > 0 ? `${formatServers(fitting, options)}\n` : '';
  process.stdout.write(`${isScreen ? CLEAR_SCREEN : ''}${table}${count} from ${harmless(result.master)}\n`);
  for (const note of notes) console.error(`muster: ${harmless(note)}`);
}

function notesOn(
  {servers, failures, source, stale, ageSeconds, skipped}: ListResult,
  options: ListOptions,
): string[] {
  const notes = failures.map(({master, message}) => `${master} gave no list: ${message}`);
  if (source === 'saved')
    notes.push(`No master gave a newer list, so this is the one from ${ageSeconds} s ago.`);
  else if (stale) notes.push(`This list is stale: it is ${ageSeconds} s old.`);
  if (skipped > 0) notes.push(`Malformed entries that were left out: ${skipped}.`);
  if (options.country && servers.length > 0 && !servers.some(({Country}) => Country))
    notes.push('No server on this list has a country: the master needs a GeoIP file for that.');
  return notes;
}
