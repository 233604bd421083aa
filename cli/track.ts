import {MusterError} from '../common/errors.ts';
import type {QueryProtocol} from '../protocol/query-protocols.ts';
import {QueryClient} from '../sdk/query/client.ts';
import {detectProtocol} from '../sdk/query/detect.ts';
import type {QueryTarget} from '../sdk/query/types.ts';
import {chooseDriver} from '../server/database/choose-driver.ts';
import {entryOf} from '../server/model/entry.ts';
import {afterUntracking} from '../server/model/lifecycle.ts';
import {isListed} from '../server/model/server.ts';
import {findDoubles} from '../server/names/doubles.ts';
import {IS_NAMED_OR_TRACKED, IS_TRACKED} from '../server/registry/rows.ts';
import {loadSettings, type SettingsSource} from '../server/settings/load.ts';
import {existingDatabase, makeEmbeddedStore, withRegistry} from './operator/database.ts';
import {addTracked, readTrackedTarget, targetOfTracked} from './operator/tracking.ts';
import {printJson} from './print-json.ts';
import {formatTable} from './table.ts';

export interface TrackOptions extends SettingsSource {
  protocol?: QueryProtocol;
  game?: string;
}

/** Adding a server again changes its protocol and game. */
export async function track(written: string, {protocol, game, ...source}: TrackOptions): Promise<void> {
  const target = readTrackedTarget(written);
  const settings = loadSettings(source);
  if (settings.database.url === null) makeEmbeddedStore(settings.home);
  const driver = await chooseDriver(settings.database.url, settings.home);
  const chooseProtocol = async (at: QueryTarget): Promise<QueryProtocol> => protocol ?? detect(at);
  const used = await withRegistry(driver, settings, (registry) =>
    addTracked(registry, settings, {...target, game, chooseProtocol}),
  );
  console.log(`${target.address} is tracked over ${used}, in ${driver.description}.`);
  if (used === 'tcp' || used === 'ping')
    console.error(
      `${used} shows only whether the server is up, so it is listed with no name, map or players.`,
    );
}

async function detect(target: QueryTarget): Promise<QueryProtocol> {
  const client = new QueryClient();
  try {
    // The choice lasts, so a busy server gets the whole time to answer in the protocol that says most.
    return await detectProtocol(client, target, {timeoutMs: 1500, attempts: 2, graceMs: 3000});
  } catch (cause) {
    if (!(cause instanceof MusterError)) throw cause;
    const hint = 'Check that this is its query port. To track a server that is down, give its --protocol.';
    throw new MusterError(String(cause.code), `${cause.message} ${hint}`, {cause});
  } finally {
    client.close();
  }
}

export async function untrack(written: string, source: SettingsSource): Promise<void> {
  const {address, endpoint} = readTrackedTarget(written);
  const settings = loadSettings(source);
  await withRegistry(
    await existingDatabase(settings.database.url, settings.home),
    settings,
    async (registry) => {
      const servers = await registry.servers(`endpoint = ? AND ${IS_TRACKED}`, endpoint);
      if (servers.length === 0)
        throw new MusterError('not_tracked', `${address} is not tracked; see muster track list`);
      await registry.change(servers, afterUntracking);
    },
  );
  console.log(`${address} is no longer tracked.`);
}

export async function listTracked({json, ...source}: SettingsSource & {json?: boolean}): Promise<void> {
  const settings = loadSettings(source);
  const driver = await existingDatabase(settings.database.url, settings.home);
  const {servers, doubles} = await withRegistry(driver, settings, async (registry) => {
    const servers = await registry.servers(IS_NAMED_OR_TRACKED);
    return {servers, doubles: await findDoubles(registry, servers)};
  });
  const tracked = servers
    .filter(({lifetime}) => lifetime === 'tracked')
    .map((server) => {
      const isPosting = doubles.has(server.endpoint);
      const isBanned = !isListed(server) && !isPosting;
      return {target: targetOfTracked(server), isBanned, isPosting, ...entryOf(server)};
    })
    .sort((one, other) => one.target.localeCompare(other.target));
  if (json) return printJson(tracked);
  if (tracked.length === 0) return console.log(`No server is tracked in ${driver.description}.`);
  const titles = ['TARGET', 'PROTOCOL', 'STATUS', 'ID', 'GAME', 'NAME'];
  const rows = tracked.map(({target, QueryProtocol, isBanned, isPosting, SQPStatus, ID, Game, Name}) => [
    target,
    QueryProtocol,
    isBanned ? 'banned' : isPosting ? 'posting' : SQPStatus,
    ID,
    Game,
    Name,
  ]);
  // A target is never cut, since `track remove` needs it whole.
  const columns = titles.map((title) => (title === 'TARGET' ? {title, maxWidth: Infinity} : {title}));
  console.log(formatTable(columns, rows));
}
