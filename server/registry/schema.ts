import {MusterError} from '../../common/errors.ts';
import {causeOf} from '../database/connect.ts';
import type {Connection, Driver} from '../database/driver.ts';
import {migrate, needsMigration} from '../migrations/migrate.ts';
import {SCHEMA_VERSION} from '../migrations/migrations.ts';
import {readSchemaFile, SCHEMA_PATH} from '../migrations/schema-file.ts';
import {readStoredSchema} from '../migrations/stored-schema.ts';
import {newEpoch, STATE_COLUMNS} from './state.ts';

/**
 * Migrates older tables, and creates whatever is missing. Any number of processes may do this together. Tables that
 * are current need no right to create or change any.
 */
export async function prepareSchema(driver: Driver, connection: Connection): Promise<void> {
  let stored = await readStoredSchema(driver, connection);
  if (needsMigration(stored)) {
    await migrate(driver, connection).catch(async (cause: unknown) => {
      if (!driver.isDenied(causeOf(cause))) throw cause;
      if (stored.version < SCHEMA_VERSION) throw mustMigrate(driver, stored.version, cause);
      // Old tables that were left behind do no harm, and the next `muster migrate` drops them.
      await connection.run([driver.unlockSchema]);
    });
    stored = await readStoredSchema(driver, connection);
  }
  for (const [table, create] of readSchemaFile()) {
    if (!stored.tables.has(table)) await createTable(driver, connection, create);
  }
  if (!stored.hasStateRow) await insertStateRow(driver, connection);
}

function mustMigrate(driver: Driver, version: number, cause: unknown): MusterError {
  return new MusterError(
    'older_schema',
    `${driver.description} has schema version ${version}, and this Muster needs ${SCHEMA_VERSION}. ` +
      'This account may not create, alter and drop tables, so nothing was changed. ' +
      `Beside config.ini, run: muster migrate ${MIGRATE_ACCOUNT_ADVICE}`,
    {cause},
  );
}

/** What follows `muster migrate` in a message that tells people to run it. */
export const MIGRATE_ACCOUNT_ADVICE =
  '--user root --socket /run/mysqld/mysqld.sock ' +
  '(or only --user, with an account that may and its password in MYSQL_PWD)';

async function createTable(driver: Driver, connection: Connection, create: string): Promise<void> {
  try {
    await connection.run([[create]]);
  } catch (cause) {
    if (!driver.isDenied(causeOf(cause))) throw cause;
    const remedy = `load ${SCHEMA_PATH}, or grant its user CREATE`;
    throw new MusterError('database', `${driver.description} lacks Muster's tables; ${remedy}`, {cause});
  }
}

async function insertStateRow(driver: Driver, connection: Connection): Promise<void> {
  const insert = `INSERT INTO muster_state (one, schemaVersion, ${STATE_COLUMNS.join()}) VALUES ?`;
  const row = [1, SCHEMA_VERSION, newEpoch(), 0, 0, 0, 0, 0, 0, 0, '[]', '', ''];
  await connection.run([[`${insert} ${driver.onConflict('one', ['one'])}`, [row]]]);
}
