import {chownSync, existsSync, mkdirSync, statSync, writeFileSync} from 'node:fs';
import {dirname} from 'node:path';
import {messageOf, MusterError} from '../../common/errors.ts';
import {chooseDriver, embeddedStorePath} from '../../server/database/choose-driver.ts';
import type {Driver} from '../../server/database/driver.ts';
import {Session} from '../../server/database/session.ts';
import {Registry, registryOptions} from '../../server/registry/registry.ts';
import {prepareSchema} from '../../server/registry/schema.ts';
import type {Settings} from '../../server/settings/definitions.ts';
import {loadSettings, type SettingsSource} from '../../server/settings/load.ts';

/** Refuses to make an embedded store, which would belong to whoever ran the command and not to the master's user. */
export async function existingDatabase(url: URL | null, home: string): Promise<Driver> {
  const driver = await chooseDriver(url, home);
  if (url !== null || existsSync(embeddedStorePath(home))) return driver;
  throw new MusterError(
    'database',
    `${driver.description} does not exist; name the master's settings with --config`,
  );
}

/** Makes an empty embedded store unless there is one. If root makes it, it goes to the owner of the master's folder. */
export function makeEmbeddedStore(home: string): void {
  const path = embeddedStorePath(home);
  if (existsSync(path)) return;
  try {
    const owner = [dirname(path), home]
      .map((near) => statSync(near, {throwIfNoEntry: false}))
      .find((near) => near?.uid);
    mkdirSync(dirname(path), {recursive: true});
    writeFileSync(path, '', {flag: 'a'});
    if (owner && process.getuid?.() === 0)
      for (const made of [dirname(path), path]) chownSync(made, owner.uid, owner.gid);
  } catch (cause) {
    throw new MusterError('database', `cannot make the embedded store ${path}: ${messageOf(cause)}`, {cause});
  }
}

/** Runs a command's work on the master's servers. A master that is running sees the changes at once. */
export async function withRegistry<Result>(
  driver: Driver,
  settings: Settings,
  work: (registry: Registry) => Promise<Result>,
): Promise<Result> {
  const registry = await Registry.open(driver, registryOptions(settings));
  try {
    return await work(registry);
  } finally {
    await registry.close();
  }
}

/** Runs a command's work on the master's database. */
export async function withDatabase<Result>(
  source: SettingsSource,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const {database, home} = loadSettings(source);
  const driver = await existingDatabase(database.url, home);
  const session = new Session(driver, (connection) => prepareSchema(driver, connection));
  try {
    return await work(session);
  } finally {
    await session.close();
  }
}
