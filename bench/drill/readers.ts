import {setTimeout as sleep} from 'node:timers/promises';
import {gunzipSync} from 'node:zlib';
import {ListFollower} from '../../sdk/list/list-follower.ts';
import {mysqlDriver} from '../../server/database/mysql.ts';
import {Session} from '../../server/database/session.ts';
import {request} from '../../test/helpers/http.ts';
import {DATABASE_URL} from './galera.ts';

const REST_MS = 200;
const BALANCER = 'http://balancer.invalid';

/** Keeps reading the database's rows and each machine's list, and passes each reading to the auditor. */
export function startReaders(t, machines, auditor) {
  const readers = {reads: 0, wholeListsOfSdk: 0, sdkRefreshes: 0, latest: new Map()};
  let isStopped = false;
  readers.stop = () => (isStopped = true);
  t.teardown(readers.stop);

  async function keepReading(read) {
    for (let turn = 0; !isStopped; turn++, await sleep(REST_MS)) await read(turn);
  }

  /** A read that is under way when the drill kills its nginx is bound to fail. */
  async function readFrom(machine, source, read) {
    if (!machine.isServing) return;
    try {
      const list = await read();
      readers.reads++;
      readers.latest.set(source, list);
      auditor.judge(source, list);
    } catch (error) {
      if (machine.isServing && !isStopped) auditor.note('badRead', `${source} ${Date.now()}`, error.message);
    }
  }

  for (const machine of machines) {
    keepReading((turn) => readFrom(machine, machine.name, () => readList(machine.url, turn % 2 === 0)));
  }

  // This client knows one URL, as if behind a load balancer, and its requests alternate between the machines.
  let requests = 0;
  const follower = new ListFollower(BALANCER, {fetch: balance});
  async function balance(url, options) {
    if (url.endsWith('/list.json')) readers.wholeListsOfSdk++;
    const [first, second] = requests++ % 2 === 0 ? machines : machines.toReversed();
    const ask = (machine) => fetch(url.replace(BALANCER, machine.url), options);
    return ask(first).catch((error) => (first.isServing ? Promise.reject(error) : ask(second)));
  }
  keepReading(() =>
    readFrom({isServing: true}, 'SDK', async () => {
      const {header, servers} = await follower.refresh();
      readers.sdkRefreshes++;
      return {...header, Servers: servers};
    }),
  );

  const session = new Session(mysqlDriver(new URL(DATABASE_URL)), () => {});
  keepReading(async () => {
    const audit = auditor.beginAudit();
    const list = await session.snapshot(readTruth).catch(() => {});
    if (list) audit(list);
  });
  return readers;
}

async function readList(url, isGzipped) {
  const {status, bytes} = await request(`${url}/list.json`, {
    headers: isGzipped ? {'Accept-Encoding': 'gzip'} : {},
  });
  if (status !== 200) throw new Error(`status ${status}`);
  return JSON.parse(isGzipped ? gunzipSync(bytes) : bytes);
}

/** Builds the expected list directly from the tables, so that a bug in the publisher cannot affect it. */
async function readTruth(transaction) {
  const [[state], rows] = await transaction.readAll(
    ['SELECT epoch, revision FROM muster_state'],
    ['SELECT id, listing, status, detailsRevision FROM muster_servers WHERE hiddenMs = 0'],
  );
  const Servers = rows.map((row) => ({
    ...JSON.parse(row.listing),
    ID: row.id,
    SQPStatus: row.status,
    DetailsRevision: row.detailsRevision || undefined,
  }));
  return {Epoch: state.epoch, Revision: state.revision, Servers};
}
