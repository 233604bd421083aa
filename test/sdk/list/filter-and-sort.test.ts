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
