import test from 'ava';
import {ListFollower} from '../../../sdk/list/list-follower.ts';
import {changesFile, entry, listFile, namesIn, scriptedMaster} from '../../helpers/scripted-master.ts';

const [a, b, c] = [entry('a', {Map: 'docks', Tags: ['pvp']}), entry('b'), entry('c')];

/** A follower that holds revision 10. `next` changes the master's files and refreshes. */
async function following(t, servers = [a, b], options = {}) {
  const master = await scriptedMaster(t, {'list.json': listFile(servers)});
  const follower = new ListFollower(master.url, options);
  const first = await follower.refresh();
  async function next(files) {
    Object.assign(master.files, files);
    master.requests.length = 0;
    return {...(await follower.refresh()), fetched: [...master.requests]};
  }
  return {first, next};
}

test('the narrowest file adds, patches and removes, and leaves the earlier result alone', async (t) => {
  const {first, next} = await following(t);
  const Changed = [{ID: a.ID, Players: 3, Map: null}];
  const list = await next({'changes/5.json': changesFile(8, 12, {Servers: [c], Changed, Removed: [b.ID]})});
  t.deepEqual(list.fetched, ['changes/5.json']);
  t.deepEqual(list.servers, [entry('a', {Players: 3, Tags: ['pvp']}), c]);
  t.deepEqual(first.servers, [a, b]);
});

test('after a gap, only the windows that are needed are fetched, and applied widest first', async (t) => {
  const {next} = await following(t);
  const patch = (Players) => ({Changed: [{ID: a.ID, Players}]});
  const wider = (since40, since300) => [
    {Seconds: 40, Since: since40},
    {Seconds: 300, Since: since300},
  ];
  const near = await next({
    'changes/5.json': changesFile(15, 20, {...patch(2), Wider: wider(9, 1)}),
    'changes/40.json': changesFile(9, 16, {...patch(1), Servers: [c]}),
  });
  t.deepEqual(near.fetched, ['changes/5.json', 'changes/40.json']);
  t.like(near.servers, [{Players: 2}, b, c]);

  // The middle window has moved on since the narrowest was written, and has overtaken it.
  const far = await next({
    'changes/5.json': changesFile(35, 40, {...patch(4), Wider: wider(19, 1)}),
    'changes/40.json': changesFile(25, 41, patch(5)),
    'changes/300.json': changesFile(1, 30, {Removed: [b.ID]}),
  });
  t.deepEqual(far.fetched, ['changes/5.json', 'changes/40.json', 'changes/300.json']);
  t.like(far, {header: {Revision: 41}, servers: [{Players: 5}, c]});
});

for (const [reason, file] of Object.entries({
  'no window reaches back far enough': changesFile(25, 29, {Wider: [{Seconds: 40, Since: 11}]}),
  'the wider file is missing': changesFile(25, 29, {Wider: [{Seconds: 40, Since: 1}]}),
  'the epoch is new': changesFile(1, 29, {Epoch: 'second'}),
  'the database went back': changesFile(1, 5, {ageSeconds: -3600}),
  'a patch is for an unknown server': changesFile(1, 29, {Changed: [{ID: c.ID, Players: 1}]}),
  'the change file is malformed': {...changesFile(1, 29), Removed: 7},
  'there are no change files': undefined,
})) {
  test(`the whole list is taken when ${reason}`, async (t) => {
    const {next} = await following(t);
    const list = await next({'changes/5.json': file, 'list.json': listFile([c], {Revision: 30})});
    t.deepEqual(list.servers, [c]);
  });
}

test('a whole list that lags is brought up to the narrowest file', async (t) => {
  const {next} = await following(t);
  const list = await next({
    'changes/5.json': changesFile(25, 31, {Servers: [b]}),
    'list.json': listFile([c], {Revision: 30}),
  });
  t.deepEqual(namesIn(list), ['b', 'c']);
});

test('a publisher that lags does not turn the list back', async (t) => {
  const {next} = await following(t);
  const list = await next({'changes/5.json': changesFile(1, 9, {Removed: [a.ID], ageSeconds: 3600})});
  t.like(list, {fetched: ['changes/5.json'], servers: [a, b], header: {Revision: 10}});
});

test('unchanged servers keep their objects through a whole list, and get its LastSeen', async (t) => {
  const {first, next} = await following(t, [a, b], {wholeListEverySeconds: 0});
  const LastSeen = '2025-06-01T13:00:00Z';
  const list = await next({
    'changes/5.json': changesFile(10, 10),
    'list.json': listFile([
      {...a, LastSeen},
      {...b, Players: 1},
    ]),
  });
  t.is(list.servers[0], first.servers[0]);
  t.is(list.servers[0].LastSeen, LastSeen);
  t.not(list.servers[1], first.servers[1]);
});

test('bad entries are skipped, and unknown fields dropped', async (t) => {
  const bad = [
    {Name: 7},
    {Name: 'clear\u001B[2J'},
    {Port: 70_000},
    {Port: undefined},
    {IP: 'example.test/path'},
    {Tags: 'pvp'},
    {SQPStatus: 7},
    {Addresses: [{IP: '::1'}]},
    {Custom: {a: {b: {c: {d: {e: 1}}}}}},
  ].map((fields, index) => entry(`bad${index}`, fields));
  const {first} = await following(t, [null, 3, {ID: '../x'}, ...bad, {...b, Future: 1}]);
  t.deepEqual(first.servers, [b]);
  t.is(first.skipped.size, bad.length);
});

test('an entry with values of a later release is kept', async (t) => {
  const Addresses = [{IP: '::1', Port: 7777, SQPPort: 7777, SQPStatus: 'asleep'}];
  const {first, next} = await following(t, [
    {...a, QueryProtocol: 'telepathy', SQPStatus: 'asleep', Addresses},
  ]);
  t.like(first.servers, [
    {QueryProtocol: 'telepathy', SQPStatus: 'pending', Addresses: [{SQPStatus: 'pending'}]},
  ]);
  const list = await next({
    'changes/5.json': changesFile(10, 11, {Changed: [{ID: a.ID, SQPStatus: 'online'}]}),
  });
  t.like(list.servers, [{QueryProtocol: 'telepathy', SQPStatus: 'online'}]);
});

test('a skipped entry comes back when a patch mends it, and costs nothing until then', async (t) => {
  const {next} = await following(t);
  const patch = (Revision, fields) => changesFile(10, Revision, {Changed: [{ID: a.ID, ...fields}]});
  t.deepEqual(namesIn(await next({'changes/5.json': patch(11, {Map: 5})})), ['b']);
  t.like(await next({'changes/5.json': patch(12, {Players: 2})}), {fetched: ['changes/5.json']});
  const mended = {...a, Players: 2, Map: 'mine'};
  const list = await next({
    'changes/5.json': patch(13, {Map: 'mine'}),
    'list.json': listFile([mended, b], {Revision: 13}),
  });
  t.deepEqual(list.servers, [mended, b]);
});

test('change files cannot grow a list without end', async (t) => {
  const {next} = await following(t, [a], {maxBytes: 2000});
  for (let Revision = 11; Revision < 40; Revision++) {
    const file = changesFile(Revision - 1, Revision, {Servers: [entry(`new${Revision}`)]});
    const list = await next({'changes/5.json': file, 'list.json': listFile([a], {Revision})});
    t.true(JSON.stringify(list.servers).length < 4000);
  }
});
