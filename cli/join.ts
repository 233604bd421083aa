import {MusterError} from '../common/errors.ts';
import {quote} from '../protocol/text.ts';
import {ListClient} from '../sdk/list/list-client.ts';
import {listStorage} from './list-storage.ts';
import {formatServers} from './list-table.ts';
import {printJson} from './print-json.ts';

export async function join(code: string, masters: string[], {json}: {json?: boolean}): Promise<void> {
  const server = await new ListClient({masters, storage: listStorage(undefined)}).join(code);
  if (!server) throw new MusterError('not_found', `No server has the join code ${quote(code)}.`);
  if (json) return printJson(server);
  console.log(formatServers([server]));
  // The table cuts a long URL, and leaves it out if the server also has an address.
  if (server.JoinUrl) console.log(`Join at ${server.JoinUrl}`);
}
