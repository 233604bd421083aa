import {codeOf, messageOf, MusterError} from '../common/errors.ts';
import {SECTION_NAMES} from '../protocol/dqp/body.ts';
import type {QueryProtocol} from '../protocol/query-protocols.ts';
import {printJson} from './print-json.ts';
import {formatReading} from './query-report.ts';
import {readTarget} from './query-target.ts';
import {readerOf} from './reading.ts';

export interface QueryFlags {
  protocol?: QueryProtocol;
  gamedig?: string;
  encoding?: string;
  timeout: number;
  secret?: string;
  json?: boolean;
}

export async function query(
  address: string,
  {timeout, protocol, secret, json, ...flags}: QueryFlags,
): Promise<void> {
  const read = await readerOf(readTarget(address), {
    ...flags,
    protocol: protocol ?? (secret ? 'dqp' : undefined),
    timeoutMs: timeout,
    secret: secret || undefined,
    players: true,
    rules: true,
    sections: json ? SECTION_NAMES : [],
  });
  const reading = await read().catch((cause: unknown) => {
    if (codeOf(cause) !== 'timeout' && codeOf(cause) !== 'no_connection') throw cause;
    const hint = "Check that this is the server's TCP or UDP query port, and that no firewall blocks it.";
    throw new MusterError(String(codeOf(cause)), `${messageOf(cause)} ${hint}`, {cause});
  });
  if (json) printJson(reading);
  else console.log(formatReading(reading));
}
