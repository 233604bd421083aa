import type {Connection, Driver, Statement} from '../database/driver.ts';
import {copyRows, migratedRows} from './copy-rows.ts';
import {MIGRATIONS, SCHEMA_VERSION} from './migrations.ts';
import {readSchemaFile} from './schema-file.ts';
import {readStoredSchema, readTables, type StoredSchema, versionByColumns} from './stored-schema.ts';

const NEW_SUFFIX = '_migrating_in';
const OLD_SUFFIX = '_migrated_out';
/** Copying a large table, or waiting for another process that does, takes longer than an ordinary statement may. */
const STATEMENT_TIMEOUT_MS = 30 * 60_000;

/** Whether `migrate` has anything to do. A migration that was killed at its very end leaves the old tables behind. */
export function needsMigration({version, tables}: StoredSchema): boolean {
  return version < SCHEMA_VERSION || [...tables.keys()].some((table) => table.endsWith(OLD_SUFFIX));
}

/**
 * Brings the tables to the current version. MySQL cannot roll back a change to a table, so the new tables are filled
 * beside the old ones, and a single statement swaps them all. Killed before that, the migration starts again from
 * the old tables. After a failure the caller must close the connection, which releases the lock.
 */
export async function migrate(driver: Driver, connection: Connection): Promise<void> {
  const patient: Connection = {
    ...connection,
    run: (statements) => connection.run(statements, STATEMENT_TIMEOUT_MS),
  };
  await patient.run([driver.lockSchema]);
  // Another process may have done the work while this one waited for the lock.
  const stored = await readStoredSchema(driver, patient);
  // This comes first, so that an account that may create tables and not drop them changes nothing.
  await dropTables(patient, [NEW_SUFFIX, OLD_SUFFIX]);
  if (stored.version < SCHEMA_VERSION) await replaceTables(driver, patient, stored);
  await patient.run([driver.unlockSchema]);
}

async function replaceTables(driver: Driver, connection: Connection, stored: StoredSchema): Promise<void> {
  const schema = readSchemaFile();
  const renames = [...schema.keys()].flatMap((table): [string, string][] => [
    ...(stored.tables.has(table) ? [[table, table + OLD_SUFFIX] satisfies [string, string]] : []),
    [table + NEW_SUFFIX, table],
  ]);
  try {
    for (const [table, create] of schema) await connection.run([[create.replace(table, table + NEW_SUFFIX)]]);
    if (stored.hasStateRow)
      await connection.run([setStateRow('muster_state', -stored.version, SCHEMA_VERSION)]);
    await fillNewTables(driver, connection, stored);
    await connection.run([setStateRow(`muster_state${NEW_SUFFIX}`, 1, SCHEMA_VERSION)]);
    await connection.run(driver.renameTables(renames));
  } catch (error) {
    // If this fails too, the next migration finds things as a killed one leaves them.
    await undo(connection, stored.version).catch(() => {});
    throw error;
  }
  await dropTables(connection, [OLD_SUFFIX]);
}

/**
 * Every change that Muster makes starts by locking the state row whose key is 1. Giving the row another key thus
 * waits for the changes that an older release has under way, and fails all later ones, which the copy would miss.
 * That release then connects again, reads the new version, and says that it must be upgraded.
 */
function setStateRow(table: string, key: number, version: number): Statement {
  return [`UPDATE ${table} SET one = ?, schemaVersion = ?`, key, version];
}

async function fillNewTables(driver: Driver, connection: Connection, stored: StoredSchema): Promise<void> {
  // An older release that starts on newer, unused tables records its own version in them.
  const start = Math.max(stored.version, versionByColumns(stored.tables));
  const due = MIGRATIONS.filter(({version}) => version > start);
  const sources = migratedRows(stored.tables, due);
  for (const [table, columns] of await readTables(driver, connection)) {
    const source = table.endsWith(NEW_SUFFIX) && sources.get(table.slice(0, -NEW_SUFFIX.length));
    if (source) await connection.run([[copyRows(source, table, columns)]]);
  }
}

/** Hands the old tables back to the release that made them. */
async function undo(connection: Connection, version: number): Promise<void> {
  await connection.run([['UPDATE muster_state SET schemaVersion = ?, one = 1 WHERE one < 0', version]]);
  await dropTables(connection, [NEW_SUFFIX]);
}

async function dropTables(connection: Connection, suffixes: string[]): Promise<void> {
  const tables = [...readSchemaFile().keys()].flatMap((table) => suffixes.map((suffix) => table + suffix));
  await connection.run(tables.map((table) => [`DROP TABLE IF EXISTS ${table}`]));
}
