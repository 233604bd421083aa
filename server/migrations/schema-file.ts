import {readFileSync} from 'node:fs';
import {packageFile} from '../package-files.ts';

export const SCHEMA_PATH = packageFile('schema.sql');

/** The CREATE TABLE statements of `schema.sql`, by the name of the table. */
export function readSchemaFile(): Map<string, string> {
  const sql = readFileSync(SCHEMA_PATH, 'utf8').replace(/^\s*--.*$/gm, '');
  const matches = sql.matchAll(/CREATE TABLE IF NOT EXISTS (\w+)[^;]+/g);
  return new Map([...matches].map(([statement, table = '']) => [table, statement]));
}
