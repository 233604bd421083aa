import {startMariaDB} from '../../test/helpers/mariadb.ts';
import {prepareMaster} from '../../test/helpers/master.ts';
import {until} from '../../test/helpers/wait.ts';
import {formatNumber} from '../figures.ts';
import {makeFleet} from '../fleet.ts';
import {postAll, poster} from './posting.ts';
import {startGameServers} from './programs.ts';

export const STORES = ['MariaDB', 'embedded'];
const ALL_ROLES = ['api', 'publisher', 'checker'];
/** The most servers that a master lists by default. */
export const USUAL_SIZE = 10_000;

export function describeSetup({size, store = 'MariaDB', heavy, ipv6}) {
  return [`${formatNumber(size)} servers`, heavy && 'heavy', ipv6 && 'IPv6', store]
    .filter(Boolean)
    .join(', ');
}

/**
 * A master that lists a whole fleet, posted by events. The database and the list are on disk, and each commit is
 * synced. With a checker among the `roles`, the servers really answer, and all are online.
 */
export async function startFleetMaster(run, setup) {
  const {size, store = 'MariaDB', roles = ALL_ROLES, heavy, ipv6, server, fields} = setup;
  const runs = (role) => roles.includes(role) || roles.includes('serve');
  const isChecked = runs('checker');
  if (isChecked && ipv6) throw new Error('A checker must not be given addresses beyond this machine.');
  const flags = ['--innodb-log-file-size=96M'];
  const mariadb = store === 'MariaDB' ? await startMariaDB(run, {flags}) : undefined;
  const master = await prepareMaster(run, {
    server: {maxServers: Math.max(USUAL_SIZE, size), ...server},
    database: {url: (await mariadb?.newDatabase()) ?? ''},
    // All posts come from one address, so each names its server's address in a header, as a CDN would.
    nginx: {cdnRanges: '127.0.0.1', cdnHeader: 'X-Real-IP', ...setup.nginx},
  });
  const SQPPort = isChecked ? await startGameServers(run, size) : undefined;
  const fleet = makeFleet(size, run.seed, {heavy, ipv6});
  fleet.forEach(({body}, index) =>
    Object.assign(body, {Event: 'mapLoad', SQPPort}, fields, setup.fieldsOf?.(index)),
  );
  await Promise.all(roles.map((role) => master.start(role)));

  const post = poster(run, master.apiUrl);
  await postAll(post, fleet);
  const counts = async () => (await master.get('/health')).json.servers;
  if (isChecked) await until(async () => (await counts()).online === size, 'all to be online', 120_000);
  if (runs('publisher')) {
    const isListed = ({SQPStatus}) => !isChecked || SQPStatus === 'online';
    await master.listed((servers) => servers.length === size && servers.every(isListed), 120_000);
  }
  return {master, fleet, post, counts, databasePid: mariadb?.program.child.pid};
}
