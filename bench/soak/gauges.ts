import {readdirSync, readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {request} from '../../test/helpers/http.ts';

const MB = 2 ** 20;
const TABLES = ['servers', 'last_posts', 'details', 'change_budgets', 'feed', 'members', 'samples'];
/** These are not measured, since they grow for a month by design, up to their limits. */
const HISTORY_TABLES = ['departures', 'slots', 'readings'];

// Each reading is [name, value, slack]. Growth up to the slack, such as one allocator block, is not a leak.

/** Forces regular garbage collection. Otherwise garbage piles up for many minutes and looks like a leak. */
export const COLLECTING_GARBAGE = {
  NODE_OPTIONS: '--expose-gc --import=data:text/javascript,setInterval(gc,30000).unref()',
};

/** nginx keeps up to 256 connections to the API, as many as the last burst needed. They are not counted. */
export async function readRole(role, metricsPort, apiPort) {
  const text = String((await request(`http://127.0.0.1:${metricsPort}/metrics`)).bytes);
  const metric = (name) => Number(new RegExp(`^${name} (\\S+)`, 'm').exec(text)[1]);
  const oldSpace = metric('nodejs_heap_space_size_used_bytes\\{space="old"\\}');
  const pooled = role === 'api' ? countConnectionsTo(apiPort) : 0;
  return [
    [`${role}: resident MB`, metric('process_resident_memory_bytes') / MB, 2],
    [`${role}: old heap MB`, oldSpace / MB, 1],
    [`${role}: file handles`, metric('process_open_fds') - pooled, 4],
  ];
}

function countConnectionsTo(port) {
  const established = `:${port.toString(16).toUpperCase().padStart(4, '0')} 01 `;
  return readFileSync('/proc/net/tcp', 'utf8').split(established).length - 1;
}

export async function readTables(mariadb, database) {
  const counts = TABLES.map((table) => `(SELECT COUNT(*) FROM muster_${table}) AS ${table}`);
  const [{bytes, ...rows}] = await mariadb.query(
    `SELECT ${counts.join()}, SUM(file_size) AS bytes FROM information_schema.innodb_sys_tablespaces
     WHERE name NOT REGEXP '_(${HISTORY_TABLES.join('|')})$'`,
    database,
  );
  return [
    ...Object.entries(rows).map(([table, count]) => [`muster_${table}: rows`, count, 20]),
    // A small table's file grows to 9 MB in one step.
    ['database: MB on disk', bytes / MB, 9],
  ];
}

export function readDirectory(path) {
  const sizes = readdirSync(path, {recursive: true}).map(
    (name) => statSync(join(path, name), {throwIfNoEntry: false})?.size ?? 0,
  );
  return [
    ['publish directory: files', sizes.length, 40],
    ['publish directory: MB', sizes.reduce((sum, size) => sum + size) / MB, 0.2],
  ];
}
