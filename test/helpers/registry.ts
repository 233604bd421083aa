import {formatEndpoint} from '../../protocol/address.ts';
import {readHeartbeat} from '../../protocol/heartbeat.ts';
import {parseRange} from '../../protocol/ip.ts';
import {Directory} from '../../publisher/directory.ts';
import {Publisher} from '../../publisher/publisher.ts';
import {Admission} from '../../server/intake/admission.ts';
import {BanList} from '../../server/access/bans.ts';
import {Whitelist} from '../../server/access/whitelist.ts';
import {chooseDriver} from '../../server/database/choose-driver.ts';
import {Session} from '../../server/database/session.ts';
import {Games} from '../../server/model/games.ts';
import {afterCheck} from '../../server/model/lifecycle.ts';
import {Registry} from '../../server/registry/registry.ts';
import {DATABASE_SERVER, shareMariaDB} from './mariadb.ts';
import {scratchDirectory} from './scratch.ts';

export const TIMEOUT_MS = 60_000;
export const HOSTING_IP = '127.99.0.1';
export const OFFICIAL_KEY = 'official';

function makeAdmission(games) {
  return new Admission(
    {allowPrivateIPs: true, hostingRanges: [parseRange(HOSTING_IP)]},
    {whitelist: new Whitelist([OFFICIAL_KEY]), bans: new BanList([])},
    () => undefined,
    'salt',
    games,
  );
}

/** Gives a function like `test`, which runs `body(t, store)` once on MariaDB and once on the embedded store. */
export function onBothStores(test) {
  const newDatabase = shareMariaDB(test);
  return (title, body) => {
    test(`${title}, on ${DATABASE_SERVER}`, async (t) =>
      body(t, await makeStore(t, new URL(await newDatabase()))));
    test(`${title}, on the embedded store`, async (t) => body(t, await makeStore(t, null)));
  };
}

/** An empty database whose clock the test moves. */
export async function makeStore(t, url) {
  let nowMs = Date.UTC(2030, 0);
  const driver = Object.create(await chooseDriver(url, scratchDirectory()), {
    nowMs: {get: () => String(nowMs)},
  });
  const session = new Session(driver, async () => {});
  t.teardown(() => session.close());
  return {
    driver,
    sql: (...statement) => session.query(...statement),
    /** Time passes with no API running. */
    skip: (ms) => void (nowMs += ms),

    /** `sections` gives each game's name and the keys of its section. */
    async open(caps, sections = {}) {
      const usual = {
        maxServers: 1000,
        maxServersPerIP: 64,
        maxServersPerIPv6Site: 256,
        maxServersPerHostingIP: 64,
        maxListKiBPerIP: 256,
        maxListMiB: 28,
      };
      const games = new Games({
        server: {...usual, ...caps, otherGames: true},
        games: Object.entries(sections).map(([name, keys]) => ({
          name,
          names: [name],
          protocols: [],
          ...keys,
        })),
      });
      const admission = makeAdmission(games);
      const registry = await Registry.open(driver, {
        ...usual,
        ...caps,
        timeoutMs: TIMEOUT_MS,
        isSecondTier: false,
      });
      t.teardown(() => registry.close());
      await registry.sweep();
      await vet(registry);
      return {
        registry,
        games,
        post(Port, fields, ip = '127.0.0.1') {
          const heartbeat = readHeartbeat({Port, Name: `server ${Port}`, ...fields});
          return registry.post(
            heartbeat.event === 'shutdown'
              ? admission.shutdown(admission.sender(ip), heartbeat)
              : admission.post(admission.sender(ip), heartbeat),
          );
        },
        /** A verdict on what the server now asks to be asked, unless `targetVersion` names an earlier target. */
        check: (port, status, liveFields, ip = '127.0.0.1', targetVersion) =>
          registry.change([{endpoint: formatEndpoint(ip, port)}], (server, now) =>
            afterCheck(
              server,
              {
                targetVersion: targetVersion ?? server.check.targetVersion,
                status,
                liveFields,
              },
              now,
            ),
          ),
        /** Time passes with an API that never misses a sweep. */
        async wait(ms) {
          nowMs += ms;
          await session.query('UPDATE muster_state SET heardMs = ?', nowMs);
          await registry.sweep();
        },
        async ports() {
          const rows = await session.query('SELECT endpoint FROM muster_servers WHERE hiddenMs = 0');
          return rows.map(({endpoint}) => Number(endpoint.split(':').at(-1))).sort((a, b) => a - b);
        },
      };
    },
  };
}

/** Does what an API with no bans does when it finds a new epoch. */
async function vet(registry) {
  await registry.change([{endpoint: ''}], (server) => server);
  if (registry.unvettedEpoch) await registry.noteVetted(registry.unvettedEpoch);
}

/** A publisher that works only when told to. `publish` gives the list that it wrote. */
export function makePublisher(registry, path = scratchDirectory(), games) {
  const directory = new Directory(path);
  const publisher = new Publisher({feed: registry.listFeed(), directory, fixedFiles: new Map(), games});
  return {
    directory,
    publisher,
    async publish() {
      await publisher.follow();
      await vet(registry);
      await publisher.follow();
      await publisher.refresh();
      publisher.writeList();
      return JSON.parse(directory.read('list.json'));
    },
  };
}
