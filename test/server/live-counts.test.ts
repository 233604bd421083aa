import test from 'ava';
import {startMaster} from '../helpers/master.ts';
import {makePlayers, startHost} from '../helpers/query.ts';

test('a server that posts only on map load shows its live players, over each protocol that counts them', async (t) => {
  const master = await startMaster(t, {server: {sqpCheckIntervalSeconds: 1}});
  const games = [];
  for (const [index, QueryProtocol] of ['a2s', 'dqp', 'sqp'].entries()) {
    const {status} = await startHost(t, {Port: 7777 + index, QueryProtocol, MaxPlayers: 16, playerList: []});
    t.is((await master.post({...status.heartbeatFields, Event: 'mapLoad'})).status, 200);
    games.push(status);
  }

  for (const count of [5, 2]) {
    for (const status of games)
      status.update({playerList: [...makePlayers(count), {name: 'Bot', bot: true}], MaxPlayers: 20});
    const servers = await master.listed(
      (all) => all.length === 3 && all.every(({Players}) => Players === count) && all,
    );
    t.deepEqual(
      Object.fromEntries(
        servers.map((server) => [server.QueryProtocol, [server.SQPStatus, server.MaxPlayers, server.Bots]]),
      ),
      // SQP does not count bots, so the posted number stays.
      {a2s: ['online', 20, 1], dqp: ['online', 20, 1], sqp: ['online', 20, 0]},
    );
  }
});
