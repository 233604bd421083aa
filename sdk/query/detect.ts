import {codeOf, MusterError} from '../../common/errors.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import type {QueryProtocol} from '../../protocol/query-protocols.ts';
import {ASKED_PROTOCOLS} from '../protocols/index.ts';
import type {QueryClient} from './client.ts';
import type {QueryOptions, QueryTarget} from './types.ts';

const DEFAULT_GRACE_MS = 400;

interface DetectOptions extends Pick<QueryOptions, 'timeoutMs' | 'attempts' | 'signal'> {
  /** After the first answer, a protocol that says more gets this long, plus three round trips, to answer too. Default: 400. */
  graceMs?: number;
}
const OPTION_NAMES: NamesOf<DetectOptions> = {timeoutMs: true, attempts: true, signal: true, graceMs: true};

/** The protocol that says most among those that a server answers. All are tried at once. */
export async function detectProtocol(
  client: QueryClient,
  target: QueryTarget,
  options: DetectOptions = {},
): Promise<QueryProtocol> {
  checkNames("detectProtocol's options", options, OPTION_NAMES);
  const {signal, graceMs = DEFAULT_GRACE_MS, ...limits} = options;
  const enough = new AbortController();
  const either = AbortSignal.any(signal ? [signal, enough.signal] : [enough.signal]);
  let grace: NodeJS.Timeout | undefined;
  const failures: unknown[] = [];
  const tries = ASKED_PROTOCOLS.map(async (protocol) => {
    try {
      const {rttMs} = await client.query(target, {...limits, protocol, signal: either});
      if (!either.aborted) grace ??= setTimeout(() => enough.abort(), graceMs + 3 * rttMs);
      return protocol;
    } catch (error) {
      if (codeOf(error) !== 'timeout' && codeOf(error) !== 'no_connection') failures.push(error);
      return undefined;
    }
  });
  try {
    for (const tried of tries) {
      const protocol = await tried;
      // An error that is no MusterError is a bug of ours, which another protocol's answer must not hide.
      if (failures.some((error) => !(error instanceof MusterError))) break;
      if (protocol) return protocol;
    }
  } finally {
    clearTimeout(grace);
    enough.abort();
  }
  if (failures.length > 0) throw failures.find((error) => !(error instanceof MusterError)) ?? failures[0];
  const server = formatEndpoint(target.host, target.port);
  throw new MusterError('timeout', `${server} answered none of ${ASKED_PROTOCOLS.join(', ')}.`);
}
