import {MusterError} from '../common/errors.ts';
import {checkNames, type NamesOf} from '../common/option-names.ts';
import {type Counts, isOverFull} from '../protocol/fields.ts';
import {normalizeIP, specialRange} from '../protocol/ip.ts';
import type {ListEntry} from '../protocol/list.ts';
import {withoutAbsent} from '../protocol/server-info.ts';
import {ASKED_PROTOCOLS} from './protocols/index.ts';
import {QueryClient} from './query/client.ts';
import type {QueryOptions, QueryResult} from './query/types.ts';

const CALLERS_ERRORS: unknown[] = ['aborted', 'closed', 'invalid_option'];
const QUERIES_AT_ONCE = 512;
/** No game server has such an address, whatever a list says. */
const NOT_ONE_HOST = ['unspecified', 'broadcast', 'multicast'];

export type PingedServer<Server extends ListEntry = ListEntry> = Server & {
  /** The round trip from this machine. Absent if the server did not answer. */
  PingMs?: number;
  /** Present if the server told its counts just now, which the `ping` protocol cannot. */
  FreeSlots?: number;
};

export interface PingOptions<Server extends ListEntry = ListEntry>
  extends Pick<QueryOptions, 'attempts' | 'signal'> {
  /** How long one attempt may take. Default: 1,000. */
  timeoutMs?: number;
  /** Called as each server answers or is given up, with how many are done. */
  onResult?: (server: PingedServer<Server>, done: number) => void;
}

const OPTION_NAMES: NamesOf<PingOptions> = {timeoutMs: true, attempts: true, signal: true, onResult: true};

/** Asks each server directly, and gives the entries in the same order, with current counts where it got them. */
export async function pingServers<Server extends ListEntry>(
  servers: readonly Server[],
  given: PingOptions<Server> = {},
): Promise<PingedServer<Server>[]> {
  checkNames("pingServers' options", given, OPTION_NAMES);
  const {timeoutMs = 1000, attempts, signal, onResult} = given;
  const client = new QueryClient();
  const results: PingedServer<Server>[] = [...servers];
  const waiting = servers.entries();
  let done = 0;

  async function ping(server: Server): Promise<PingedServer<Server>> {
    const host = normalizeIP(server.IP ?? '');
    const port = server.SQPPort;
    const protocol = ASKED_PROTOCOLS.find((name) => name === server.QueryProtocol);
    if (!protocol || !host || !port || NOT_ONE_HOST.includes(specialRange(host) ?? '')) return server;
    const options = {protocol, timeoutMs, attempts, signal};
    try {
      return withAnswer(server, await client.query({host, port, hostname: server.Hostname}, options));
    } catch (error) {
      if (!(error instanceof MusterError) || CALLERS_ERRORS.includes(error.code)) throw error;
      return withoutAbsent({...server, PingMs: undefined, FreeSlots: undefined});
    }
  }

  async function work(): Promise<void> {
    for (const [index, server] of waiting) {
      const result = (results[index] = await ping(server));
      onResult?.(result, ++done);
    }
  }

  try {
    await Promise.all(Array.from({length: Math.min(QUERIES_AT_ONCE, servers.length)}, work));
    return results;
  } finally {
    client.close();
  }
}

function withAnswer<Server extends ListEntry>(
  server: Server,
  {rttMs, info: {Players, MaxPlayers, Bots}}: QueryResult,
): PingedServer<Server> {
  // For a room, the counts in an answer are those of the whole process.
  if (server.KeepCounts || server.Room !== undefined) return {...server, PingMs: rttMs};
  const counts: Counts = withoutAbsent({Players, MaxPlayers, Bots});
  const pinged: PingedServer<Server> = {...server, ...counts, PingMs: rttMs};
  if (isOverFull(pinged)) pinged.Players = pinged.MaxPlayers;
  if (Players !== undefined && MaxPlayers) pinged.FreeSlots = Math.max(0, MaxPlayers - Players);
  return pinged;
}
