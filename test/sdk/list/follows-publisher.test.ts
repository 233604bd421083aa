import assert from 'node:assert/strict';
import {join} from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {Directory} from '../../../publisher/directory.ts';
import {Publisher} from '../../../publisher/publisher.ts';
import {ListFollower} from '../../../sdk/list/list-follower.ts';
import {takeOverClock} from '../../helpers/clock.ts';
import {makeStore} from '../../helpers/registry.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';

const port = fc.integer({min: 1, max: 3});
const which = fc.constantFrom(0, 1);
// Few values, so that a field often returns to one that it had.
const fields = fc.record(
  {
    Players: fc.constantFrom(0, 1),
    Map: fc.constantFrom('docks', 'Zürich "2"'),
    Tags: fc.constantFrom(['a'], ['a', 'b']),
    Custom: fc.constantFrom({a: null}, {a: {b: 1}}),
    Description: fc.constantFrom('short', 'long '.repeat(80)),
    Details: fc.constantFrom({mods: [1]}, {mods: [2]}),
    Secret: fc.constant('joins several addresses'),
  },
  {requiredKeys: []},
);
const weighted = (weight, ...parts) => ({weight, arbitrary: fc.tuple(...parts)});
const masterStep = fc.oneof(
  weighted(24, fc.constant('post'), port, fields),
  weighted(5, fc.constant('shutDown'), port),
  weighted(5, fc.constant('check'), port, fc.constantFrom('online', 'offline')),
  weighted(24, fc.constant('follow'), which),
  weighted(5, fc.constant('writeList'), which),
  weighted(16, fc.constant('wait'), fc.constantFrom(0.1, 1, 4, 6, 6, 20, 45, 320)),
  weighted(2, fc.constant('restartPublisher'), which),
  weighted(1, fc.constant('newDatabase')),
);
/** The master goes on between the requests of one refresh, each of which either publisher may serve. */
const request = fc.tuple(which, fc.array(masterStep, {maxLength: 3}));
const round = fc.tuple(fc.array(masterStep, {maxLength: 5}), fc.array(request, {minLength: 1, maxLength: 3}));

const comparable = (servers) =>
  Object.fromEntries(servers.map((server) => [server.ID, {...server, LastSeen: undefined}]));

/** One database with two publishers, and a third that reads all of it afresh to record each revision's truth. */
async function makeWorld(t, skip) {
  const root = scratchDirectory();
  const directories = ['a', 'b', 'truth'].map((name) => new Directory(join(root, name)));
  const truths = new Map();
  const publishers = [];
  let master;
  const newPublisher = (index) =>
    new Publisher({feed: master.registry.listFeed(), directory: directories[index], fixedFiles: new Map()});

  const steps = {
    post: (port, fields) => master.post(port, fields),
    shutDown: (port) => master.post(port, {Event: 'shutdown'}),
    check: (port, status) => master.check(port, status),
    follow: (index) => publishers[index].follow(),
    writeList: (index) => publishers[index].writeList(),
    wait: (seconds) => skip(seconds * 1000),
    async restartPublisher(index) {
      publishers[index] = newPublisher(index);
      await steps.follow(index);
      steps.writeList(index);
    },
    async newDatabase() {
      master = await (await makeStore(t, null)).open();
      for (const index of [0, 1]) await steps.restartPublisher(index);
    },
  };

  async function run([name, ...args]) {
    await steps[name](...args);
    if (!['post', 'shutDown', 'check', 'newDatabase'].includes(name)) return;
    await steps.restartPublisher(2);
    const {Epoch, Revision, Servers} = JSON.parse(directories[2].read('list.json'));
    truths.set(`${Epoch} ${Revision}`, comparable(Servers));
  }

  await run(['newDatabase']);
  return {run, directories, truths};
}

const post = (Players) => ['post', 1, {Players}];
const only = (index) => [[index, []]];
/** A client sees 1 on the second publisher, while the first goes from 0 to 0. */
const THERE_AND_BACK = [
  [[post(0), ['follow', 0], ['wait', 6], ['follow', 0], ['wait', 6], ['follow', 0]], only(0)],
  [[post(1), ['follow', 1]], only(1)],
  [[post(0), ['follow', 0]], only(0)],
];

test('whatever happens and whenever it polls, a client holds the servers of list.json', async (t) => {
  const skip = takeOverClock(t);
  const fetched = [];

  async function play(world, rounds) {
    /** Refreshes a client that holds `known`, and checks what it then holds. */
    async function refresh(known, requests) {
      const waiting = [...requests];
      async function fetch(url) {
        const [index, steps] = waiting.shift() ?? [requests.at(-1)[0], []];
        for (const step of steps) await world.run(step);
        const {pathname} = new URL(url);
        fetched.push(pathname);
        return new Response(world.directories[index].read(pathname));
      }
      const list = await new ListFollower('http://127.0.0.1', {fetch}, known).refresh();
      const {Epoch, Revision} = list.header;
      assert.deepEqual(comparable(list.servers), world.truths.get(`${Epoch} ${Revision}`));
      return list;
    }

    // Every list that the client ever held is refreshed in every round, which tries gaps of every length.
    const held = new Map();
    let list;
    for (const [steps, requests] of rounds) {
      for (const step of steps) await world.run(step);
      for (const known of held.values()) for (const index of [0, 1]) await refresh(known, only(index));
      list = await refresh(list, requests);
      held.set(`${list.header.Epoch} ${list.header.Revision}`, list);
    }
    for (const name of ['follow', 'writeList']) await world.run([name, 0]);
    const published = comparable(JSON.parse(world.directories[0].read('list.json')).Servers);
    for (const known of held.values())
      assert.deepEqual(comparable((await refresh(known, only(0))).servers), published);
  }

  const property = fc.asyncProperty(fc.array(round, {minLength: 10, maxLength: 16}), async (rounds) =>
    play(await makeWorld(t, skip), rounds),
  );
  await fc.assert(property, {
    seed: 4,
    numRuns: 25,
    examples: [[THERE_AND_BACK]],
    endOnFailure: true,
    includeErrorInReport: true,
  });

  const count = (path) => fetched.filter((name) => name === path).length;
  t.true(count('/changes/40.json') > 0 && count('/changes/300.json') > 0, 'the wider windows were used');
  t.true(count('/list.json') < count('/changes/5.json') / 2, 'most refreshes needed no whole list');
});
