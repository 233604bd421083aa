import test from 'ava';
import {serverId} from '../../../protocol/server-id.ts';
import {readHistory} from '../../../server/history/read-history.ts';
import {DAY_MS, HOUR_MS, SAMPLE_MS} from '../../../server/history/readings.ts';
import {Recorder} from '../../../server/history/recorder.ts';
import {afterBan} from '../../../server/model/lifecycle.ts';
import {makeStore, onBothStores, TIMEOUT_MS} from '../../helpers/registry.ts';

const onBoth = onBothStores(test);
const UNASKED = {QueryProtocol: 'none'};
const HIDDEN = {HideAddress: true, JoinUrl: 'steam://joinlobby/480/1'};
const SECRET = 'a secret that is long enough';
const idAt = (port, ip = '127.0.0.1') => serverId(`${ip}:${port}`);

/** An API with its recorder. */
async function startApi(t, store, {limits, caps} = {}) {
  const api = await store.open(caps);
  const session = api.registry.newSession();
  t.teardown(() => session.close());
  const recorder = new Recorder(session, TIMEOUT_MS, limits);
  return {
    ...api,
    recorder,
    history: (id) => readHistory(session, id),
    /** Time passes to the next sample, just before which `during` runs. */
    async sample(during, {checkers = ['checker']} = {}) {
      store.skip(SAMPLE_MS);
      await during?.();
      await api.wait(0);
      for (const kind of checkers) await api.registry.members.report(kind, 'one');
      await recorder.turn();
    },
  };
}

onBoth('uptime and peaks follow the samples, with two APIs and after a restart', async (t, store) => {
  let apis = [await startApi(t, store), await startApi(t, store)];
  for (let index = 1; index <= 30; index++) {
    if (index === 15) apis = [await startApi(t, store), await startApi(t, store)];
    const isDown = index >= 20 && index < 26;
    store.skip(SAMPLE_MS);
    await apis[index % 2].post(
      1,
      isDown ? {Event: 'shutdown'} : {...UNASKED, Players: index === 7 ? 65_535 : index},
    );
    await apis[0].wait(0);
    await apis[0].registry.members.report('checker', 'one');
    await Promise.all(apis.map(({recorder}) => recorder.turn()));
  }
  const {Day, Week, Month, IsListed, Reason} = await apis[0].history(idAt(1));
  t.deepEqual([IsListed, Reason], [true, undefined]);
  for (const period of [Day, Week, Month])
    t.like(period, {Uptime: 0.8, WatchedSeconds: 30 * 300, PeakPlayers: 65_535});
  const players = ({Samples}) => Samples.map(([, count]) => count);
  t.deepEqual(players(Day), [2, 5, 65_535, 11, 14, 17, 19, 26, 29, 30]);
  t.deepEqual(players(Week), [65_535, 19, 30]);
  t.deepEqual(Month.Samples, [[Date.UTC(2030, 0) / 1000, 65_535]]);
});

test('a month of known samples gives the right uptime and peaks, and the outages count against nobody', async (t) => {
  const store = await makeStore(t, null);
  const startMs = Date.UTC(2030, 0);
  let api = await startApi(t, store);
  const known = [];
  let nowMs = startMs;
  // The master runs for an hour of each day, and is started anew each time.
  for (let day = 0; day < 33; day++) {
    for (let index = 0; index < 12; index++) {
      const players = index < 5 && day % 4 === 1 ? undefined : (100 - day) * 10 + index;
      await api.sample(() => api.post(1, players ? {...UNASKED, Players: players} : {Event: 'shutdown'}));
      known.push({ms: (nowMs += SAMPLE_MS), players});
    }
    if (day === 32) break;
    await api.registry.close();
    store.skip(23 * HOUR_MS - SAMPLE_MS);
    api = await startApi(t, store);
    await api.recorder.turn();
    await api.wait(SAMPLE_MS);
    nowMs += 23 * HOUR_MS;
  }
  // The periods are read when they start between two runs of the master.
  await api.post(1, {Event: 'shutdown'});
  store.skip(3 * HOUR_MS);
  const history = await api.history(idAt(1));
  for (const [name, days] of Object.entries({Day: 1, Week: 7, Month: 30})) {
    const within = known.filter(({ms}) => ms > nowMs + 3 * HOUR_MS - days * DAY_MS);
    const online = within.flatMap(({players}) => players ?? []);
    t.is(within.length, days * 12);
    t.like(history[name], {
      Uptime: Math.floor((10_000 * online.length) / within.length) / 10_000,
      WatchedSeconds: within.length * 300,
      PeakPlayers: Math.max(...online),
    });
  }
  const [{oldestMs}] = await store.sql('SELECT MIN(startMs) AS oldestMs FROM muster_readings');
  t.true(oldestMs >= nowMs - 30 * DAY_MS);
});

onBoth(
  'only a verdict counts: not a pending server, a missing checker or one that is cut off',
  async (t, store) => {
    const api = await startApi(t, store);
    const post = () => Promise.all([api.post(1), api.post(2, {}, '::1')]);
    await api.sample(post);
    t.like((await api.history(idAt(1))).Day, {Uptime: undefined, WatchedSeconds: 0, Samples: []});
    for (const status of ['online', 'offline']) {
      await api.check(1, status);
      await api.check(2, status, undefined, '::1');
      await api.sample(post);
    }
    await api.sample(post, {checkers: []});
    await api.sample(post, {checkers: ['checker', 'noIPv4']});
    t.like((await api.history(idAt(1))).Day, {Uptime: 0.5, WatchedSeconds: 600});
    t.like((await api.history(idAt(2, '[::1]'))).Day, {Uptime: 0.3333, WatchedSeconds: 900});
  },
);

onBoth(
  'when most networks time out together the master was cut off, but not when one does',
  async (t, store) => {
    const api = await startApi(t, store, {limits: {spareSlots: 1, maxUnsampled: 1}});
    const ips = [1, 2, 3, 4, 5].map((network) => `127.0.${network}.1`);
    const postFrom = (some) => () => Promise.all(some.map((ip) => api.post(1, UNASKED, ip)));
    await api.sample(postFrom(ips));
    for (let index = 0; index < 3; index++) await api.sample();
    t.deepEqual(await api.ports(), []);
    await api.sample(postFrom(ips));
    await api.sample(postFrom(ips.slice(1)));
    t.like((await api.history(idAt(1, ips[0]))).Day, {Uptime: 0.6666, WatchedSeconds: 900});
    t.like((await api.history(idAt(1, ips[1]))).Day, {Uptime: 1, WatchedSeconds: 900});
  },
);

onBoth('a server that has gone keeps its last entry and the reason for a week', async (t, store) => {
  const api = await startApi(t, store, {caps: {maxServersPerIP: 6}});
  for (const port of [1, 2, 4, 5, 6])
    await api.post(port, {Map: 'docks', Details: {mods: []}, SQPPort: port});
  await api.post(3, {Event: 'mapLoad', Map: 'docks', SQPPort: 3});
  await api.check(6, 'offline');
  await api.post(7);
  await api.post(1, {Event: 'shutdown'});
  await api.registry.change([{endpoint: '127.0.0.1:4'}], afterBan, 'banned');
  await api.post(5, {Secret: SECRET});
  await api.check(3, 'offline');
  await api.sample();
  const reasons = ['shutdown', 'timed_out', 'stopped_answering', 'banned', 'replaced', 'displaced'];
  await api.wait(7 * DAY_MS - SAMPLE_MS - 1);
  for (const [index, Reason] of reasons.entries()) {
    t.like(await api.history(idAt(index + 1)), {
      IsListed: false,
      Reason,
      LastSeen: '2030-01-01T00:00:00Z',
      Entry: {Name: `server ${index + 1}`, Map: 'docks', Port: index + 1, DetailsRevision: undefined},
    });
  }
  await api.wait(1);
  t.is(await api.history(idAt(1)), undefined);
  await api.sample();
  await api.sample();
  t.deepEqual(await store.sql('SELECT id FROM muster_departures UNION SELECT id FROM muster_slots'), []);
});

onBoth('an Unlisted server has no status, whatever it was before', async (t, store) => {
  const api = await startApi(t, store);
  const id = serverId('', SECRET);
  await api.sample(() => api.post(1, {...UNASKED, Secret: SECRET}));
  await api.post(2, {Secret: SECRET, Unlisted: true});
  await api.post(1, {Event: 'shutdown', Secret: SECRET});
  t.is(await api.history(id), undefined);
  await api.post(2, {Event: 'shutdown', Secret: SECRET});
  t.is(await api.history(id), undefined);

  await api.post(3);
  await api.post(3, {Unlisted: true});
  t.is(await api.history(idAt(3)), undefined);
  await api.sample();
  t.deepEqual(await store.sql('SELECT id FROM muster_departures UNION SELECT id FROM muster_slots'), []);
});

onBoth(
  'a hidden address stays hidden after the server has gone, and if it was shown before',
  async (t, store) => {
    const api = await startApi(t, store);
    await api.post(1);
    await api.post(2);
    await api.post(2, {Event: 'shutdown'});
    const hiding = [await api.post(1, HIDDEN), await api.post(2, HIDDEN)];
    t.deepEqual([await api.history(idAt(1)), await api.history(idAt(2))], [undefined, undefined]);

    hiding.push(await api.post(3, {...HIDDEN, Secret: SECRET}));
    await api.post(4, {Secret: SECRET});
    for (const port of [3, 4]) await api.post(port, {Event: 'shutdown', Secret: SECRET});
    await api.sample();
    for (const {server} of hiding) {
      const history = await api.history(server.id);
      t.like(history, {IsListed: false, Entry: {HideAddress: true, Port: undefined}});
      t.notRegex(JSON.stringify(history), /127\.0\.0\.1/);
    }
  },
);

onBoth('rotating IDs neither grow the storage, nor push out or pass on a history', async (t, store) => {
  const api = await startApi(t, store, {limits: {spareSlots: 5, maxUnsampled: 3}});
  for (let index = 0; index < 4; index++) await api.sample(() => api.post(1, {...UNASKED, Players: 9}));
  let last;
  for (let round = 0; round < 14; round++) {
    await api.sample(async () => {
      for (let index = 0; index < 8; index++)
        last = await api.post(2 + (index % 4), {
          ...UNASKED,
          Players: 99 - round,
          Secret: `${SECRET} ${round} ${index}`,
          Room: `${round} ${index}`,
        });
      for (let port = 100; port < 105; port++) {
        await api.post(port + 5 * round, {Description: 'x'.repeat(2000)});
        await api.post(port + 5 * round, {Event: 'shutdown'});
      }
    });
  }
  const [{slot}] = await store.sql('SELECT MAX(slot) AS slot FROM muster_slots');
  t.true(slot < 8 + 5);
  const departures = await store.sql('SELECT entry FROM muster_departures');
  t.is(departures.length, 5 + 3);
  t.true(departures.every(({entry}) => entry.length <= 2048));
  t.like(await api.history(idAt(1)), {
    Reason: 'timed_out',
    Month: {PeakPlayers: 9, WatchedSeconds: 18 * 300},
  });
  t.like((await api.history(last.server.id)).Month, {PeakPlayers: 86, WatchedSeconds: 300});
});
