import {join} from 'node:path';
import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {addressesOf, describeAddress, type ListEntry} from '../../protocol/list.ts';
import {LIST_FILE} from '../../protocol/published.ts';
import {quote} from '../../protocol/text.ts';
import {BanList} from '../../server/access/bans.ts';
import {loadSettings, type SettingsSource} from '../../server/settings/load.ts';
import {badFile, parseJsonFile, readTextFile} from '../../server/text-file.ts';

const MAX_DESCRIBED = 10;

/** The servers in the master's published list. A failure is returned, since it must never prevent a ban. */
export function readListedServers(source: SettingsSource): ListEntry[] | MusterError {
  try {
    const path = join(loadSettings(source).publisher.directory, LIST_FILE);
    const list = parseJsonFile(path, readTextFile(path) ?? 'null');
    if (isObject(list) && Array.isArray(list.Servers)) return list.Servers as ListEntry[];
    return badFile(path, 'no list is published there');
  } catch (error) {
    if (error instanceof MusterError) return error;
    throw error;
  }
}

export function serversMatching(target: string, servers: ListEntry[]): ListEntry[] {
  const bans = new BanList([{target}]);
  return servers.filter(
    (server) =>
      server.ID === target ||
      (bans.ofTexts(server) ?? bans.ofHost(server.Hostname ?? '')) !== undefined ||
      addressesOf(server).some(
        ({IP, Port}) => bans.ofAddress(IP) ?? bans.ofServer(formatEndpoint(IP, Port), server.ID),
      ),
  );
}

/** If `written` is the name or the query port of listed servers, says so and how to ban those. */
export function explainMistake(written: string, servers: ListEntry[]): string | undefined {
  const named = servers.filter(({Name}) => Name.toLowerCase() === written.toLowerCase());
  if (named.length > 0)
    return `${quote(written)} is a name, which any server can take; ban name:PATTERN, or the ID or the address of ${describeServers(named)}`;
  const queried = servers.filter((server) =>
    addressesOf(server).some(({IP, SQPPort}) => formatEndpoint(IP, SQPPort) === written),
  );
  if (queried.length > 0)
    return `${written} is a query port, but bans go by the game port; ban the ID or the address of ${describeServers(queried)}`;
  return undefined;
}

/** `2 listed servers: "Dockside" (203.0.113.5:7777, ID mJ3kq0Zr8wT1xVbA), …` */
export function describeServers(servers: ListEntry[]): string {
  const items = servers
    .slice(0, MAX_DESCRIBED)
    .map((server) => `${quote(server.Name)} (${describeAddress(server)}, ID ${server.ID})`);
  if (servers.length > MAX_DESCRIBED) items.push(`and ${servers.length - MAX_DESCRIBED} more`);
  return `${servers.length} listed server${servers.length === 1 ? '' : 's'}: ${items.join(', ')}`;
}
