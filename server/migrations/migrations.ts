/** How the rows of one table are made from the tables of the version before. */
interface TableChange {
  /** The table that holds the rows. Default: the table of the same name. */
  from?: string;
  /** For each column that is new or changes its content, an expression that MySQL and SQLite both read. */
  columns: Record<string, string>;
}

/**
 * A migration makes every table anew from `schema.sql`, and copies the columns whose names stay. So a new table,
 * a new index, another type, a dropped column and a new column with a DEFAULT need no mention here.
 */
export interface Migration {
  /** The schema version that it leads to. */
  version: number;
  /** A column that only the version before has. It identifies tables that were loaded, and never used. */
  oldColumn: [table: string, column: string];
  tables: Record<string, TableChange>;
}

/** In order. */
export const MIGRATIONS: Migration[] = [
  {
    version: 2,
    oldColumn: ['muster_servers', 'target'],
    tables: {
      muster_servers: {
        columns: {
          // A target is a protocol and a port, such as 'ping 7980'.
          queryProtocol: "SUBSTR(target, 1, INSTR(target, ' ') - 1)",
          queryPort: "SUBSTR(target, INSTR(target, ' ') + 1)",
          liveFields: 'liveCounts',
          // A day for a server that posted an event, and a hundred years for a copy.
          keptByAnswersMs:
            "CASE lifetime WHEN 'event' THEN 86400000 WHEN 'copy' THEN 3153600000000 ELSE 0 END",
        },
      },
      muster_state: {columns: {vettedEpoch: 'epoch'}},
      muster_last_posts: {from: 'muster_servers', columns: {postedMs: 'seenMs'}},
    },
  },
];

export const SCHEMA_VERSION = Math.max(...MIGRATIONS.map(({version}) => version));
