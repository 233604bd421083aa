import test from 'ava';
import {GroupCommit} from '../../../server/registry/group-commit.ts';
import {makeStore, OFFICIAL_KEY, onBothStores} from '../../helpers/registry.ts';

const onBoth = onBothStores(test);
const count = (length, first = 1) => Array.from({length}, (_, index) => first + index);
const kindsOf = (outcomes) => outcomes.map(({kind}) => kind).join(' ');

onBoth(
  "a game's maxServers is exact across APIs, and holds for a server that changes its Game",
  async (t, store) => {
    const open = () => store.open({}, {harbor: {maxServers: 3}});
    const apis = [await open(), await open()];
    const outcomes = await Promise.all(count(8).map((port) => apis[port % 2].post(port, {Game: 'HARBOR'})));
    t.is(outcomes.filter(({kind}) => kind === 'listed').length, 3);
    const [api] = apis;
    t.is((await api.post(20, {Game: 'other'})).kind, 'listed');
    t.deepEqual((await api.post(20, {Game: 'harbor'})).cap, {
      setting: 'maxServers',
      limit: 3,
      game: 'harbor',
    });
    await api.post((await api.ports())[0], {Game: 'other'});
    t.is((await api.post(20, {Game: 'harbor'})).kind, 'listed');
    t.is((await api.post(21, {Game: 'harbor', APIKey: OFFICIAL_KEY})).kind, 'listed');
  },
);

onBoth('a game that fills the list takes neither the places nor the servers of another', async (t, store) => {
  const api = await store.open({maxServers: 8}, {flood: {}, kart: {}, harbor: {maxServers: 3}});
  const post = async (Game, ports) => kindsOf(await Promise.all(ports.map((port) => api.post(port, {Game}))));
  await post('kart', [1]);
  await api.check(1, 'offline');
  await post('flood', count(20, 100));
  t.deepEqual(await api.ports(), [1, ...count(7, 100)]);

  t.is(await post('harbor', count(4, 10)), 'listed listed listed refused');
  t.is(await post('unknown', count(3, 20)), 'listed listed refused');
  // The second newcomer is past the equal share, and takes the place of its own game's offline server.
  t.is(await post('kart', count(3, 2)), 'listed listed refused');
  t.deepEqual((await api.ports()).slice(0, 2), [2, 3]);
});

test("a game that uses up the list's bytes leaves another its descriptions", async (t) => {
  const store = await makeStore(t, null);
  // This leaves 512 KiB beyond what each of the 10,000 places is assured of.
  const caps = {maxServers: 10_000, maxListMiB: (10_000 * 2 + 512) / 1024};
  const api = await store.open(caps, {flood: {}, kart: {}});
  const post = (Game, port, host) =>
    api.post(port, {Game, Description: '𠀀'.repeat(2048)}, `127.1.0.${host}`);
  for (const host of count(60)) await Promise.all(count(8).map((port) => post('flood', port, host)));
  t.is((await post('flood', 1, 200)).shortfall.cause, 'size');
  t.like(await post('kart', 1, 201), {kind: 'listed', shortfall: undefined});
});

test("a flood fills only its own flow of the commit queue, and a server's posts keep their order", async (t) => {
  const batches = [];
  const group = new GroupCommit(async (items) => (batches.push(items), items));
  const submitFlood = (index) => group.submit(index, 1, 'flood', `${index}`);
  const flood = count(4000).map(submitFlood);
  const others = [group.submit('kart', 1, 'kart', 'kart'), group.submit('stop', 0, 'shutdowns', '4000')];
  const more = Promise.allSettled(count(6000, 4001).map(submitFlood));
  others.push(group.submit('late', 1, 'kart', 'late'));
  await Promise.all(flood);
  t.is((await more).at(-1).reason.code, 'backlog');
  t.deepEqual(await Promise.all(others), ['kart', 'stop', 'late']);
  t.true(batches[0].includes('late'));
  t.is(batches.flat().indexOf('stop'), batches.flat().indexOf(4000) + 1);
});
