import test from 'ava';
import {filterServers, sortServers} from '../../../sdk/list/index.ts';
import {entry} from '../../helpers/scripted-master.ts';

const named = (servers) =>
  Object.entries(servers).map(([Name, fields], index) => entry(String(index), {Name, ...fields}));
const names = (servers) => servers.map(({Name}) => Name);

const servers = named({
  'Zürich Nights': {Game: 'Ex', Map: 'docks', Players: 8, MaxPlayers: 8, Tags: ['PvP', 'eu'], Country: 'CH'},
  Dockside: {Game: 'ex', Version: '1.10', Players: 2, MaxPlayers: 8, Tags: ['pvp'], IsOfficial: true},
  Locked: {Game: 'extra', Version: '1.9', Region: 'asia', Mode: 'race', HasPassword: true, Port: 9001},
  Gone: {Players: 30, SQPStatus: 'offline'},
});

for (const [filter, expected] of [
  [{search: '  ', game: '', tags: []}, names(servers)],
  [{search: 'DOCK zurich'}, ['Zürich Nights']],
  [{search: '127.0.0.1:9001'}, ['Locked']],
  [{search: '.*'}, []],
  [{game: 'EX'}, ['Zürich Nights', 'Dockside']],
  [{map: 'docks', country: 'ch'}, ['Zürich Nights']],
  [{version: '1.9', region: 'asia', mode: 'race'}, ['Locked']],
  [{version: ['1.9', '1.10', '2']}, ['Dockside', 'Locked']],
  [{version: [], custom: {any: [], other: undefined}}, names(servers)],
  [{tags: ['pvp', 'eu']}, ['Zürich Nights']],
  [{notEmpty: true, notFull: true}, ['Dockside', 'Gone']],
  [{noPassword: true, notOffline: true}, ['Zürich Nights', 'Dockside']],
  [{official: true}, ['Dockside']],
]) {
  test(`filter ${JSON.stringify(filter)}`, (t) =>
    t.deepEqual(names(filterServers(servers, filter)), expected));
}

test('busy servers come first, and offline ones last in either direction', (t) => {
  t.deepEqual(names(sortServers(servers)), ['Zürich Nights', 'Dockside', 'Locked', 'Gone']);
  t.deepEqual(names(sortServers(servers, {reverse: true})), ['Locked', 'Dockside', 'Zürich Nights', 'Gone']);
});

test('names sort without regard to leading punctuation, case or accents, and numbers by value', (t) => {
  const sorted = ['alpha #2', 'Alpha #10', 'Émile', '[EU] Fort', '🔥 Hot', '!!! Zoo', '東京', '!!!'];
  const shuffled = named(Object.fromEntries(sorted.toSorted().map((name) => [name, {}])));
  t.deepEqual(names(sortServers(shuffled, {by: 'name'})), sorted);
  t.deepEqual(names(sortServers(shuffled, {by: 'name', reverse: true})).slice(0, 2), ['東京', '!!! Zoo']);
});

test('servers that lack the value come after those that have it', (t) => {
  t.deepEqual(names(sortServers(servers, {by: 'version'})), ['Locked', 'Dockside', 'Zürich Nights', 'Gone']);
  const pinged = named({silent: {}, far: {PingMs: 90}, near: {PingMs: 0.4}});
  t.deepEqual(names(sortServers(pinged, {by: 'ping'})), ['near', 'far', 'silent']);
  t.deepEqual(names(sortServers(pinged, {by: 'ping', reverse: true})), ['far', 'near', 'silent']);
});

test('only a server that has answered ranks by its players', (t) => {
  const claims = named({
    'b pending': {Players: 65_535, SQPStatus: 'pending'},
    'a pending': {Players: 1, SQPStatus: 'pending'},
    offline: {Players: 65_535, SQPStatus: 'offline'},
    empty: {Players: 0},
    pinged: {Players: 2, SQPStatus: 'pending', PingMs: 9},
  });
  t.deepEqual(names(sortServers(claims)), ['pinged', 'empty', 'a pending', 'b pending', 'offline']);
});

test('search and sort skip colour codes, and read letters as they are typed without accents', (t) => {
  const searches = {
    '<\u200BA Team>': '<a team>',
    'Blu^3ebird': 'bluebird',
    Łódź: 'lodz',
    'M§aine§rs': 'mines',
    Straße: 'STRASSE',
    Tromsø: 'tromso',
    'X^xF00on': 'xon',
    '^1Zulu': 'zulu',
  };
  const all = named(
    Object.fromEntries(
      Object.keys(searches)
        .sort()
        .map((name) => [name, {}]),
    ),
  );
  for (const [name, search] of Object.entries(searches))
    t.deepEqual(names(filterServers(all, {search})), [name]);
  t.deepEqual(names(sortServers(all, {by: 'name'})), Object.keys(searches));
});

test('Custom values are found by key or path, as text, and in arrays', (t) => {
  const all = named({
    a: {Custom: {ranked: true, level: 5, rules: {mode: 'CTF'}, mods: ['hats', 'maps']}},
    b: {Custom: {ranked: false, level: 0, 'rules.mode': 'race'}},
    c: {},
  });
  for (const [custom, expected] of [
    [{ranked: true}, 'a'],
    [{ranked: 'false', level: 0}, 'b'],
    [{level: ['5', 0]}, 'ab'],
    [{'rules.mode': ['ctf', 'race']}, 'ab'],
    [{mods: 'hats'}, 'a'],
    [{rules: '[object Object]'}, ''],
    [{'constructor.name': 'Object'}, ''],
  ])
    t.is(names(filterServers(all, {custom})).join(''), expected, JSON.stringify(custom));
  t.throws(() => filterServers(all, {custom: {rules: {mode: 'ctf'}}}), {
    code: 'invalid_option',
    message: /"a.b"/,
  });
  t.throws(() => filterServers(all, {custom: 'ranked'}), {code: 'invalid_option'});
  t.throws(() => filterServers(all, {version: [146]}), {code: 'invalid_option'});
});
