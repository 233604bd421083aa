import {readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {request} from '../../test/helpers/http.ts';

const MB = 2 ** 20;
const TABLES = ['servers', 'details', 'feed', 'members', 'samples'];

// Each reading is [name, value, slack]. The slack is growth that means nothing, such as one step of an allocator.

export async function readRole(role, metricsPort) {
  const text = String((await request(`http://127.0.0.1:${metricsPort}/metrics`)).bytes);
  const metric = (name) => Number(new RegExp(`^${name} (\\S+)`, 'm').exec(text)[1]);
  const oldSpace = metric('nodejs_heap_space_size_used_bytes\\{space="old"\\}');
  return [
    [`${role}: resident MB`, metric('process_resident_memory_bytes') / MB, 2],
    [`${role}: old heap MB`, oldSpace / MB, 1],
    [`${role}: file handles`, metric('process_open_fds'), 4],
  ];
}

export async function readTables(mariadb, database) {
  const counts = TABLES.map((table) => `(SELECT COUNT(*) FROM muster_${table}) AS ${table}`);
  const [{bytes, ...rows}] = await mariadb.query(
    `SELECT ${counts.join()}, SUM(file_size) AS bytes FROM information_schema.innodb_sys_tablespaces`,
    database,
  );
  return [
    ...Object.entries(rows).map(([table, count]) => [`muster_${table}: rows`, count, 20]),
    ['database: MB on disk', bytes / MB, 1],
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
