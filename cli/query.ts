import {MusterError} from '../common/errors.ts';
import {formatEndpoint} from '../protocol/address.ts';
import {SECTION_NAMES} from '../protocol/dqp/body.ts';
import type {QueryProtocol} from '../protocol/query-protocols.ts';
import {QueryClient} from '../sdk/query/client.ts';
import {detectProtocol} from '../sdk/query/detect.ts';
import {printJson} from './print-json.ts';
import {formatResult} from './query-report.ts';
import {readTarget} from './query-target.ts';

export interface QueryFlags {
  protocol?: QueryProtocol;
  timeout: number;
  secret?: string;
  json?: boolean;
}

export async function query(
  address: string,
  {timeout: timeoutMs, secret, json, ...flags}: QueryFlags,
): Promise<void> {
  const target = readTarget(address);
  const client = new QueryClient();
  try {
    const protocol = flags.protocol ?? (secret ? 'dqp' : await detectProtocol(client, target, {timeoutMs}));
    const result = await client.query(target, {
      protocol,
      timeoutMs,
      secret: secret || undefined,
      players: true,
      rules: true,
      sections: json ? SECTION_NAMES : [],
    });
    if (json) printJson(result);
    else console.log(formatResult(formatEndpoint(result.ip, target.port), result));
  } catch (cause) {
    if (!(cause instanceof MusterError) || !['timeout', 'no_connection'].includes(String(cause.code)))
      throw cause;
    const hint = "Check that this is the server's TCP or UDP query port, and that no firewall blocks it.";
    throw new MusterError(String(cause.code), `${cause.message} ${hint}`, {cause});
  } finally {
    client.close();
  }
}
