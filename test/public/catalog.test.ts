import test from 'ava';
import {makeFleet} from '../../bench/fleet.ts';
import {makeRandom} from '../../bench/random.ts';
import {Catalog} from '../../public/state/catalog.ts';
import {sortServers} from '../../sdk/list/index.ts';
import {entry} from '../helpers/scripted-master.ts';

test('after any run of updates, the catalog is what sorting and counting afresh gives', (t) => {
  const {below, chance, pick} = makeRandom(1);
  const bodies = makeFleet(900, 1).map(({body}) => body);
  const variantOf = (id) =>
    entry(id, {...pick(bodies), SQPStatus: chance(0.1) ? pick(['offline', 'pending']) : 'online'});
  const catalog = new Catalog();
  let servers = [];
  let order = {by: 'players', reverse: false};
  for (let step = 0; step < 150; step++) {
    const share = pick([0, 0.003, 0.003, 0.3]);
    servers = servers
      .filter(() => !chance(share))
      .map((server) => (chance(share) ? variantOf(server.ID) : server));
    for (let count = servers.length < 300 ? 300 : below(3); count > 0; count--)
      servers.push(variantOf(`${step}-${count}`));
    if (chance(0.1)) servers.reverse();
    if (chance(0.2)) order = {by: pick(['players', 'name', 'map']), reverse: chance(0.5)};
    catalog.update(servers, order);

    const expected = sortServers(servers, order);
    t.true(
      catalog.sorted.length === expected.length &&
        expected.every((server, index) => server === catalog.sorted[index]),
      `step ${step}`,
    );
    const counted = servers.filter(({SQPStatus}) => SQPStatus === 'online');
    t.deepEqual(catalog.totals, {
      servers: counted.length,
      players: counted.reduce((sum, {Players}) => sum + Players, 0),
    });
    t.deepEqual(catalog.choices('map').toSorted(), [...new Set(servers.map(({Map}) => Map))].sort());
  }
});
