import {resolve} from 'node:path';
import {MusterError} from '../common/errors.ts';
import {connectTo} from '../server/database/connect.ts';
import {SCHEMA_VERSION} from '../server/migrations/migrations.ts';
import {readStoredSchema} from '../server/migrations/stored-schema.ts';
import {prepareSchema} from '../server/registry/schema.ts';
import {loadSettings, type SettingsSource} from '../server/settings/load.ts';
import {existingDatabase} from './operator/database.ts';

interface MigrateOptions extends SettingsSource {
  user?: string;
  socket?: string;
}

/** Does what a role does at its start, with an account of the operator's choice. */
export async function migrate({user, socket, ...source}: MigrateOptions): Promise<void> {
  const {database, home} = loadSettings(source);
  const driver = await existingDatabase(database.url && withAccount(database.url, user, socket), home);
  if (database.url === null && (user ?? socket) !== undefined) {
    const problem = `--user and --socket are for a database server, and these settings use ${driver.description}`;
    throw new MusterError('bad_option', `${problem}; name the master's settings with --config`);
  }
  const connection = await connectTo(driver);
  try {
    const {version} = await readStoredSchema(driver, connection);
    await prepareSchema(driver, connection);
    console.log(
      version < SCHEMA_VERSION
        ? `Migrated ${driver.description} from schema version ${version} to ${SCHEMA_VERSION}.`
        : `Nothing to migrate: ${driver.description} has schema version ${SCHEMA_VERSION}.`,
    );
  } finally {
    connection.close();
  }
}

/** The password comes from the variable that MySQL's own client reads, since other users can see arguments. */
function withAccount(configured: URL, user: string | undefined, socket: string | undefined): URL {
  const url = new URL(configured);
  if (user !== undefined) {
    url.username = encodeURIComponent(user);
    url.password = encodeURIComponent(process.env.MYSQL_PWD ?? '');
  }
  if (socket !== undefined) url.searchParams.set('socketPath', resolve(socket));
  return url;
}
