import {setTimeout as sleep} from 'node:timers/promises';
import {codeOf, messageOf} from '../common/errors.ts';
import {formatEndpoint} from '../protocol/address.ts';
import type {ListEntry} from '../protocol/list.ts';
import {harmless} from '../protocol/text.ts';
import {fileStorage} from '../sdk/file-storage.ts';
import {filterServers, type ServerFilter} from '../sdk/list/filter.ts';
import {ListClient, type ListResult} from '../sdk/list/list-client.ts';
import type {ListStorage} from '../sdk/list/saved-state.ts';
import {type SortKey, sortServers} from '../sdk/list/sort.ts';
import {type PingedServer, pingServers} from '../sdk/ping-servers.ts';
import {printJson} from './print-json.ts';
import {type Cell, type Column, formatTable} from './table.ts';

export interface ListOptions extends Omit<ServerFilter, 'version' | 'tags' | 'noPassword'> {
  gameVersion?: string;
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

const COLUMNS: (Column & {cell: (server: PingedServer) => Cell})[] = [
  {title: 'NAME', maxWidth: 40, cell: ({Name}) => Name},
  {title: 'GAME', maxWidth: 20, cell: ({Game}) => Game},
  {title: 'MAP', maxWidth: 20, cell: ({Map}) => Map},
  {
    title: 'PLAYERS',
    align: 'right',
    cell: ({Players, MaxPlayers}) => (MaxPlayers ? `${Players ?? '?'}/${MaxPlayers}` : Players),
  },
  {
    title: 'PING',
    align: 'right',
    cell: ({PingMs}) => (PingMs === undefined ? '-' : `${Math.round(PingMs)} ms`),
  },
  {title: 'ADDRESS', cell: ({IP, Port}) => formatEndpoint(IP, Port)},
  {
    title: 'STATUS',
    cell: ({SQPStatus, IsOfficial, HasPassword}) =>
      SQPStatus + (IsOfficial ? ', official' : '') + (HasPassword ? ', password' : ''),
  },
];

export async function list(masters: string[], given: ListOptions): Promise<void> {
  const options = {...given, ping: given.ping || given.sort === 'ping'};
  const storage = options.cache ? cacheIn(options.cache) : undefined;
  const client = new ListClient({masters, storage});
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

/** The list client goes on without a storage that fails, so the telling is done here, once. */
function cacheIn(folder: string): ListStorage {
  const files = fileStorage(folder);
  let isTold = false;
  return {
    ...files,
    async setItem(key, value) {
      try {
        await files.setItem(key, value);
      } catch (error) {
        const reason = codeOf(error) === 'EEXIST' ? 'it is not a folder' : messageOf(error);
        if (!isTold) console.error(harmless(`muster: Cannot write to --cache ${folder}: ${reason}.`));
        isTold = true;
      }
    },
  };
}

async function choose(all: readonly ListEntry[], options: ListOptions): Promise<PingedServer[]> {
  const {search, game, map, mode, region, country, notEmpty, notFull, notOffline, official} = options;
  const renamed = {version: options.gameVersion, tags: options.tag, noPassword: !options.password};
  const filter = {
    search,
    game,
    map,
    mode,
    region,
    country,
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
  const notes = notesOn(result);
  const fitting = isScreen ? servers.slice(0, Math.max(1, process.stdout.rows - 3 - notes.length)) : servers;
  const columns = COLUMNS.filter(({title}) => options.ping || title !== 'PING');
  const rows = fitting.map((server) => columns.map(({cell}) => cell(server)));
  const total = result.servers.length;
  const count = `${rows.length === total ? '' : `${rows.length} of `}${total} server${total === 1 ? '' : 's'}`;
  const table = rows.length > 0 ? `${formatTable(columns, rows)}\n` : '';
  process.stdout.write(`${isScreen ? CLEAR_SCREEN : ''}${table}${count} from ${harmless(result.master)}\n`);
  for (const note of notes) console.error(`muster: ${harmless(note)}`);
}

function notesOn({failures, source, stale, ageSeconds, skipped}: ListResult): string[] {
  const notes = failures.map(({master, message}) => `${master} gave no list: ${message}`);
  if (source === 'saved')
    notes.push(`No master gave a newer list, so this is the one from ${ageSeconds} s ago.`);
  else if (stale) notes.push(`This list is stale: it is ${ageSeconds} s old.`);
  if (skipped > 0) notes.push(`Malformed entries that were left out: ${skipped}.`);
  return notes;
}
