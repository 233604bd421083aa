import {MusterError} from '../../common/errors.ts';
import type {Connection, Driver} from '../database/driver.ts';
import {MIGRATIONS, SCHEMA_VERSION} from './migrations.ts';

/** The names of each table's columns. */
export type Tables = Map<string, string[]>;

export interface StoredSchema {
  version: number;
  tables: Tables;
  hasStateRow: boolean;
}

/** Finds out what a database holds, and changes nothing. Throws if it is of a newer release. */
export async function readStoredSchema(driver: Driver, connection: Connection): Promise<StoredSchema> {
  const tables = await readTables(driver, connection);
  const [rows] = tables.has('muster_state')
    ? await connection.run([['SELECT one, schemaVersion FROM muster_state']])
    : [[]];
  const [state] = rows as {one: number; schemaVersion: number}[];
  if (!state) return {version: versionByColumns(tables), tables, hasStateRow: false};
  if (state.schemaVersion > SCHEMA_VERSION) {
    throw new MusterError(
      'newer_schema',
      `${driver.description} has schema version ${state.schemaVersion}, and this Muster knows ${SCHEMA_VERSION}; upgrade Muster`,
    );
  }
  // While a migration is unfinished, the key of the row holds the version that it started from, negated.
  return {version: state.one < 0 ? -state.one : state.schemaVersion, tables, hasStateRow: true};
}

export async function readTables(driver: Driver, connection: Connection): Promise<Tables> {
  const [rows] = await connection.run([[driver.selectColumns]]);
  const tables = Map.groupBy(rows as {tableName: string; columnName: string}[], (row) => row.tableName);
  return new Map([...tables].map(([table, columns]) => [table, columns.map((row) => row.columnName)]));
}

/** Loading `schema.sql` adds no row, so only the columns show which release's file it was. */
export function versionByColumns(tables: Tables): number {
  const next = MIGRATIONS.find(({oldColumn: [table, column]}) => tables.get(table)?.includes(column));
  return next ? next.version - 1 : SCHEMA_VERSION;
}
