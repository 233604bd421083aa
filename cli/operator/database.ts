import {existsSync} from 'node:fs';
import {MusterError} from '../../common/errors.ts';
import {chooseDriver, embeddedStorePath} from '../../server/database/choose-driver.ts';
import type {Driver} from '../../server/database/driver.ts';
import {Session} from '../../server/database/session.ts';
import {prepareSchema} from '../../server/registry/schema.ts';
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
