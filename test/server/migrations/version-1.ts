import fs from 'node:fs';
import {dirname} from 'node:path';
import {chooseDriver, embeddedStorePath} from '../../../server/database/choose-driver.ts';
import {connectTo} from '../../../server/database/connect.ts';
import {prepareSchema} from '../../../server/registry/schema.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';

export const fixture = (name) => new URL(`../../fixtures/version-1/${name}`, import.meta.url);
export const readFixture = (name) => fs.readFileSync(fixture(name), 'utf8');
export const CURRENT_SCHEMA = fs.readFileSync(new URL('../../../schema.sql', import.meta.url), 'utf8');

/** An empty database on `server`, or with no server an embedded store. */
export async function emptyStore(server) {
  const url = server ? await server.newDatabase() : '';
  const home = scratchDirectory();
  const driver = await chooseDriver(server ? new URL(url) : null, home);
  async function use(work) {
    const connection = await connectTo(driver);
    try {
      return await work(connection);
    } finally {
      connection.close();
    }
  }
  const store = {
    url,
    home,
    driver,
    use,
    prepare: () => use((connection) => prepareSchema(driver, connection)),
    /** As the database's administrator. */
    sql: (sql) =>
      server
        ? server.query(sql, new URL(url).pathname.slice(1))
        : use(async (connection) => (await connection.run([[sql]]))[0]),
    async load(script) {
      const statements = server ? [script] : script.replace(/^\s*--.*$/gm, '').match(/CREATE[^;]+/g);
      for (const statement of statements) await store.sql(statement);
    },
    /** Each table's definition and rows. */
    async dump() {
      const listing = server ? 'SHOW TABLES' : "SELECT name, sql FROM sqlite_schema WHERE type = 'table'";
      const tables = {};
      const rows = {};
      for (const [name, sql] of (await store.sql(listing)).map(Object.values)) {
        tables[name] = sql?.replaceAll('"', '') ?? (await store.sql(`SHOW CREATE TABLE ${name}`));
        rows[name] = await store.sql(`SELECT * FROM ${name} ORDER BY 1`);
      }
      return {tables, rows};
    },
  };
  return store;
}

/** A store as 0.1.0 left it. `list` is what that release published from it. */
export async function version1Store(server) {
  const store = await emptyStore(server);
  if (server) {
    await store.load(readFixture('schema.sql') + readFixture('mysql-rows.sql'));
  } else {
    fs.mkdirSync(dirname(embeddedStorePath(store.home)));
    fs.copyFileSync(fixture('muster.sqlite'), embeddedStorePath(store.home));
  }
  return {...store, list: JSON.parse(readFixture(server ? 'mysql-list.json' : 'embedded-list.json'))};
}
