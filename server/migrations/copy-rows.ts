import type {Migration} from './migrations.ts';
import type {Tables} from './stored-schema.ts';

/** A table or a subquery, as it stands after FROM. */
interface RowSource {
  sql: string;
  columns: string[];
}

/** Nests the migrations into one query for each table, which gives its rows in the newest version's form. */
export function migratedRows(tables: Tables, migrations: Migration[]): Map<string, RowSource> {
  const sources = new Map([...tables].map(([table, columns]) => [table, {sql: table, columns}]));
  for (const migration of migrations) {
    const before = new Map(sources);
    for (const [table, {from = table, columns}] of Object.entries(migration.tables)) {
      const source = before.get(from);
      if (source) sources.set(table, withColumns(source, columns));
    }
  }
  return sources;
}

function withColumns(source: RowSource, expressions: Record<string, string>): RowSource {
  const columns = [...new Set([...source.columns, ...Object.keys(expressions)])];
  const selected = columns.map((name) => `${expressions[name] ?? `\`${name}\``} AS \`${name}\``);
  return {sql: `(SELECT ${selected.join()} FROM ${source.sql}) AS migrated`, columns};
}

/** The statement that fills `table`. A column that the source lacks gets its default. */
export function copyRows(source: RowSource, table: string, columns: string[]): string {
  const shared = columns.filter((name) => source.columns.includes(name)).map((name) => `\`${name}\``);
  return `INSERT INTO ${table} (${shared.join()}) SELECT ${shared.join()} FROM ${source.sql}`;
}
