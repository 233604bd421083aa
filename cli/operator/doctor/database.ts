import {existsSync} from 'node:fs';
import {codeOf, messageOf} from '../../../common/errors.ts';
import {chooseDriver, embeddedStorePath} from '../../../server/database/choose-driver.ts';
import {causeOf} from '../../../server/database/connect.ts';
import type {Driver} from '../../../server/database/driver.ts';
import {Session} from '../../../server/database/session.ts';
import {SCHEMA_VERSION} from '../../../server/migrations/migrations.ts';
import {readSchemaFile} from '../../../server/migrations/schema-file.ts';
import {readStoredSchema, type StoredSchema} from '../../../server/migrations/stored-schema.ts';
import {type Checkers, findCheckers} from '../../../server/registry/checkers.ts';
import {Members} from '../../../server/registry/members.ts';
import {MIGRATE_ACCOUNT_ADVICE} from '../../../server/registry/schema.ts';
import {onlyState, selectState, type State} from '../../../server/registry/state.ts';
import type {Settings} from '../../../server/settings/definitions.ts';
import {shellWord} from '../shell-word.ts';
import {failed, type Finding, ok} from './finding.ts';

/** Each statement tests one SQL privilege without changing any row. */
const WRITES = [
  'INSERT INTO muster_members SELECT * FROM muster_members WHERE 0',
  'UPDATE muster_members SET seenMs = 0 WHERE 0',
  'DELETE FROM muster_members WHERE 0',
];
const GRANT = 'Grant its user SELECT, INSERT, UPDATE and DELETE on that database.';
const REMEDIES = new Map([
  ['ER_ACCESS_DENIED_ERROR', 'Correct the user and the password in [DATABASE] url.'],
  ['ER_BAD_DB_ERROR', 'Create that database, or correct its name in [DATABASE] url.'],
  ['ER_DBACCESS_DENIED_ERROR', `Check the database's name in [DATABASE] url. ${GRANT}`],
  ['ER_TABLEACCESS_DENIED_ERROR', GRANT],
  ['ER_OPTION_PREVENTS_STATEMENT', 'The server is read-only: point [DATABASE] url at the writer.'],
  ['ER_BINLOG_STMT_MODE_AND_ROW_ENGINE', "Set binlog_format=ROW in the database server's settings."],
  ['ER_HOST_IS_BLOCKED', "Empty the database server's host cache: mysqladmin flush-hosts"],
  ['HANDSHAKE_NO_SSL_SUPPORT', 'Turn TLS on in the database server.'],
  [
    'HANDSHAKE_SSL_ERROR',
    "Give [DATABASE] url the host that the certificate names, and its CA's file as ssl-ca.",
  ],
  ['newer_schema', 'Install the release that last migrated this database, or a later one.'],
  ['ERR_SQLITE_ERROR', "Give the data folder and its files to the master's user, and run this as that user."],
]);

/** What the other checks need to know from the database. */
export interface DatabaseFacts {
  epoch: State['epoch'];
  publishers: string[];
  checkers: Checkers;
}

/** Connects without creating the embedded store or any table, which a starting role would do. */
export async function checkDatabase(
  {database, home}: Settings,
  config: string,
): Promise<[Finding, DatabaseFacts?]> {
  const driver = await chooseDriver(database.url, home);
  if (database.url === null && !existsSync(embeddedStorePath(home))) {
    const remedy = 'Start the master, which makes it; or set [DATABASE] url.';
    return [failed('database', `${driver.description} does not exist`, remedy)];
  }
  const account = database.url ? ` ${MIGRATE_ACCOUNT_ADVICE}` : '';
  const migrate = `muster migrate --config ${shellWord(config)}${account}`;
  const session = new Session(driver, () => Promise.resolve());
  try {
    const stored = await session.use((connection) => readStoredSchema(driver, connection));
    const fault = judgeSchema(stored, driver, migrate);
    if (fault) return [fault];
    for (const sql of WRITES) await session.query(sql);
    const {epoch} = onlyState(await session.query(selectState(driver)));
    const members = new Members(session);
    const facts = {
      epoch,
      publishers: await members.alive('publisher'),
      checkers: await findCheckers(members),
    };
    return [ok('database', `${driver.description} can be read and written`), facts];
  } catch (error) {
    return [failed('database', messageOf(error), remedyFor(error))];
  } finally {
    await session.close();
  }
}

/** Gives nothing if the tables are current and in use. */
function judgeSchema(stored: StoredSchema, {description}: Driver, migrate: string): Finding | undefined {
  if (stored.version < SCHEMA_VERSION) {
    const message = `${description} has schema version ${stored.version}, and this Muster needs ${SCHEMA_VERSION}`;
    return failed('database', message, `Run: ${migrate}`);
  }
  const missing = [...readSchemaFile().keys()].filter((table) => !stored.tables.has(table));
  if (missing.length > 0) {
    const remedy = 'Load schema.sql, or grant CREATE and start the master, which then makes the tables.';
    return failed('database', `${description} lacks ${missing.join(', ')}`, remedy);
  }
  if (stored.hasStateRow) return undefined;
  return failed('database', `${description} was never used`, 'Start the master, which fills the tables.');
}

function remedyFor(error: unknown): string {
  const code = codeOf(causeOf(error) ?? error);
  return REMEDIES.get(String(code)) ?? 'Start the database server, or correct [DATABASE] url.';
}
