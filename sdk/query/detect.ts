import {codeOf, MusterError} from '../../common/errors.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import type {QueryProtocol} from '../../protocol/fields.ts';
import {PROTOCOLS_BY_DETAIL} from '../../protocol/server-info.ts';
import type {QueryClient} from './client.ts';
import type {QueryOptions, QueryTarget} from './types.ts';

/** How much longer than the first answer a better protocol's may take, beyond its extra round trips. */
const GRACE_MS = 400;

type DetectOptions = Pick<QueryOptions, 'timeoutMs' | 'attempts' | 'signal'>;
const OPTION_NAMES: NamesOf<DetectOptions> = {timeoutMs: true, attempts: true, signal: true};

/** The protocol that says most among those that a server answers. All are tried at once. */
export async function detectProtocol(
  client: QueryClient,
  target: QueryTarget,
  options: DetectOptions = {},
): Promise<QueryProtocol> {
  checkNames("detectProtocol's options", options, OPTION_NAMES);
  const {signal} = options;
  const enough = new AbortController();
  const either = AbortSignal.any(signal ? [signal, enough.signal] : [enough.signal]);
  let grace: NodeJS.Timeout | undefined;
  const failures: unknown[] = [];
  const tries = PROTOCOLS_BY_DETAIL.map(async (protocol) => {
    try {
      const {rttMs} = await client.query(target, {...options, protocol, signal: either});
      if (!either.aborted) grace ??= setTimeout(() => enough.abort(), GRACE_MS + 3 * rttMs);
      return protocol;
    } catch (error) {
      if (codeOf(error) !== 'timeout') failures.push(error);
      return undefined;
    }
  });
  try {
    for (const tried of tries) {
      const protocol = await tried;
      if (protocol) return protocol;
    }
  } finally {
    clearTimeout(grace);
    enough.abort();
  }
  if (failures.length > 0) throw failures[0];
  const server = formatEndpoint(target.host, target.port);
  throw new MusterError('timeout', `${server} answered none of ${PROTOCOLS_BY_DETAIL.join(', ')}.`);
}
