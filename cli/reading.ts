import type {QueryProtocol} from '../protocol/query-protocols.ts';
import {QueryClient} from '../sdk/query/client.ts';
import {detectProtocol} from '../sdk/query/detect.ts';
import type {QueryOptions, QueryResult, QueryTarget} from '../sdk/query/types.ts';

/** What a server said, whether our query client or gamedig asked it. */
export interface Reading extends Omit<QueryResult, 'protocol'> {
  protocol: QueryProtocol | 'gamedig';
  /** The port that answered. */
  port: number;
}

interface ReaderOptions extends Partial<QueryOptions> {
  timeoutMs: number;
  /** One of gamedig's game types. */
  gamedig?: string;
}

/** Makes the function by which `muster query` and the relay ask a server. With no protocol, it finds one. */
export async function readerOf(
  target: QueryTarget,
  {gamedig, ...options}: ReaderOptions,
): Promise<() => Promise<Reading>> {
  const {timeoutMs, signal} = options;
  if (gamedig !== undefined) return (await import('./gamedig.ts')).gamedigReader(gamedig, target, timeoutMs);
  const client = new QueryClient();
  let known = options.protocol;
  return async () => {
    const protocol = known ?? (await detectProtocol(client, target, {timeoutMs, signal}));
    // A game that is still starting may accept connections before it answers queries, so detection runs again.
    if (protocol !== 'tcp') known = protocol;
    return {...(await client.query(target, {...options, protocol})), port: target.port};
  };
}
