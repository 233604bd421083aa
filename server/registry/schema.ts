import {readFileSync} from 'node:fs';
import {codeOf, MusterError} from '../../common/errors.ts';
import {causeOf} from '../database/connect.ts';
import type {Connection, Driver, Statement} from '../database/driver.ts';
import {packageFile} from '../package-files.ts';
import {newEpoch, STATE_COLUMNS} from './state.ts';

const SCHEMA_VERSION = 1;

/**
 * Creates whatever is missing. Every statement may run any number of times, so processes can start together.
 * Tables that are already there need no right to create any.
 */
export async function prepareSchema(driver: Driver, connection: Connection): Promise<void> {
  const tables = createStatements();
  const probes = tables.map(([sql]): Statement => [`SELECT 1 FROM ${/muster_\w+/.exec(sql)?.[0]} LIMIT 0`]);
  try {
    await connection.run(probes);
  } catch (error) {
    if (!driver.isMissingTable(causeOf(error))) throw error;
    await createTables(driver, connection, tables);
  }

  const [rows] = await connection.run([['SELECT schemaVersion FROM muster_state']]);
  const [state] = rows as {schemaVersion: number}[];
  if (!state) {
    const insert = `INSERT INTO muster_state (one, schemaVersion, ${STATE_COLUMNS.join()}) VALUES ?`;
    const row = [1, SCHEMA_VERSION, newEpoch(), 0, 0, 0, 0, 0, 0, '[]'];
    await connection.run([[`${insert} ${driver.onConflict('one', ['one'])}`, [row]]]);
  } else if (state.schemaVersion > SCHEMA_VERSION) {
    throw new MusterError(
      'newer_schema',
      `${driver.description} has schema version ${state.schemaVersion}, and this Muster knows ${SCHEMA_VERSION}; upgrade Muster`,
    );
  }
}

async function createTables(driver: Driver, connection: Connection, tables: Statement[]): Promise<void> {
  try {
    for (const table of tables) await connection.run([table]);
  } catch (cause) {
    if (codeOf(causeOf(cause)) !== 'ER_TABLEACCESS_DENIED_ERROR') throw cause;
    const remedy = `load ${packageFile('schema.sql')}, or grant its user CREATE`;
    throw new MusterError('database', `${driver.description} lacks Muster's tables; ${remedy}`, {cause});
  }
}

function createStatements(): Statement[] {
  const sql = readFileSync(packageFile('schema.sql'), 'utf8').replace(/^\s*--.*$/gm, '');
  return sql.split(';').flatMap((text): Statement[] => (text.trim() === '' ? [] : [[text]]));
}
