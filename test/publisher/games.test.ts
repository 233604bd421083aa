import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {applyChanges, readChanges, readList} from '../../sdk/list/list-revision.ts';
import {Directory} from '../../publisher/directory.ts';
import {prepareGameFolders} from '../../publisher/game-folders.ts';
import {makeRandom} from '../../bench/random.ts';
import {makePublisher, makeStore, onBothStores} from '../helpers/registry.ts';
import {scratchDirectory} from '../helpers/scratch.ts';
import {until} from '../helpers/wait.ts';

const SECTIONS = {harbor: {}, kart: {}};
const read = ({directory}, game, name) => JSON.parse(directory.read(`games/${game}/${name}`));
const contentOf = (servers) =>
  Object.fromEntries(servers.map((entry) => [entry.ID, {...entry, LastSeen: 0}]));

test("a game's change files keep its list right, whichever publisher a client read last", async (t) => {
  const api = await (await makeStore(t, null)).open({}, SECTIONS);
  const publishers = [0, 1].map(() => makePublisher(api.registry, undefined, api.games));
  for (const publisher of publishers) await publisher.publish();
  const {below, pick, chance} = makeRandom(14);
  let held = readList(read(publishers[0], 'harbor', 'list.json'));
  for (let round = 0; round < 150; round++) {
    const fields = {Game: pick(['harbor', 'Harbor', 'kart', 'other']), Players: below(3)};
    await api.post(1 + below(3), chance(0.3) ? {Event: 'shutdown'} : fields);
    if (chance(0.4)) continue;
    const publisher = pick(publishers);
    const root = await publisher.publish();
    // The refresh makes the change files due, and the next read of the feed writes them.
    await publisher.publisher.follow();
    held = applyChanges(held, readChanges(read(publisher, 'harbor', 'changes/5.json')));
    const expected = contentOf(root.Servers.filter(({Game}) => /harbor/i.test(Game)));
    t.deepEqual(contentOf(held.servers), expected);
    t.deepEqual(contentOf(read(publisher, 'harbor', 'list.json').Servers), expected);
  }
});

test("one game's changes rewrite no file of another, nor show in its change files", async (t) => {
  const api = await (await makeStore(t, null)).open({}, SECTIONS);
  const made = makePublisher(api.registry, undefined, api.games);
  await api.post(1, {Game: 'kart'});
  await made.publish();
  const before = read(made, 'kart', 'list.json');
  for (const fields of [{Game: 'harbor'}, {Event: 'shutdown'}, {Game: 'harbor'}]) await api.post(2, fields);
  await until(async () => {
    await made.publisher.follow();
    if (made.publisher.listBehindSinceMs !== undefined) made.publisher.writeList();
    return read(made, 'harbor', 'list.json').Servers.length === 1;
  }, "the busy game's list");
  t.deepEqual(read(made, 'kart', 'list.json'), before);
  t.deepEqual(read(made, 'kart', 'changes/5.json').Removed, []);
});

onBothStores(test)('each game has a history of its own', async (t, store) => {
  const api = await store.open({}, SECTIONS);
  for (const [index, Game] of ['harbor', 'harbor', 'kart', 'other'].entries())
    await api.post(index + 1, {Game, QueryProtocol: 'none', Players: 10 ** index});
  const made = makePublisher(api.registry, undefined, api.games);
  await made.publish();
  const totalsOf = ({Day}) => Day.map((sample) => sample.slice(1));
  t.deepEqual(totalsOf(read(made, 'harbor', 'history.json')), [[11, 2]]);
  t.deepEqual(totalsOf(read(made, 'kart', 'history.json')), [[100, 1]]);
  t.deepEqual(totalsOf(JSON.parse(made.directory.read('history.json'))), [[1111, 4]]);
});

test("a folder below games/ that was never a game's is left alone", (t) => {
  const directory = new Directory(scratchDirectory());
  directory.prepare();
  for (const name of ['gone', 'downloads']) mkdirSync(join(directory.path, 'games', name), {recursive: true});
  directory.write('games.json', JSON.stringify({Games: [{Name: 'gone'}]}));
  prepareGameFolders(directory, []);
  t.deepEqual(directory.list('games'), ['downloads']);
});
