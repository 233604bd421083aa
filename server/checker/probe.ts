import {codeOf} from '../../common/errors.ts';
import {type Counts, STATUS_FIELDS} from '../../protocol/fields.ts';
import type {QueryProtocol} from '../../protocol/query-protocols.ts';
import type {ServerInfo} from '../../protocol/server-info.ts';
import type {QueryClient} from '../../sdk/query/client.ts';
import type {QueryTarget} from '../../sdk/query/types.ts';

export interface ProbeTarget extends QueryTarget {
  protocol: QueryProtocol;
}

/**
 * `info` is all that the server said of itself, with text as it was sent, and with `Port` only if the answer
 * states the game's port. `inconclusive` is our own trouble, which says nothing about the server.
 */
export type ProbeResult =
  | {kind: 'answered'; liveFields?: Counts; info?: ServerInfo}
  | {kind: 'failed' | 'inconclusive'; error?: unknown};

const COUNT_NAMES = ['Players', 'MaxPlayers', 'Bots'] as const;
const SERVERS_FAULTS: unknown[] = ['timeout', 'bad_reply', 'no_connection'];

export function probe(
  client: QueryClient,
  target: ProbeTarget,
  timeoutMs: number,
  attempts = 1,
): Promise<ProbeResult> {
  return client.query(target, {protocol: target.protocol, timeoutMs, attempts}).then(
    ({info}) => ({kind: 'answered', liveFields: trustedCounts(info), info}),
    (error: unknown) => {
      // A server that answers with an error is there all the same.
      if (codeOf(error) === 'refused') return {kind: 'answered'};
      return {kind: SERVERS_FAULTS.includes(codeOf(error)) ? 'failed' : 'inconclusive', error};
    },
  );
}

/** A count that a heartbeat could not hold is left out, so the posted one shows. */
function trustedCounts(info: Counts): Counts | undefined {
  const counts: Counts = {};
  for (const name of COUNT_NAMES) {
    const value = info[name] ?? NaN;
    const {minimum, maximum} = STATUS_FIELDS[name];
    if (Number.isInteger(value) && value >= minimum && value <= maximum) counts[name] = value;
  }
  return Object.keys(counts).length > 0 ? counts : undefined;
}
