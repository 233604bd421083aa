import test from 'ava';
import {DATABASE_SERVER, shareMariaDB} from '../helpers/mariadb.ts';
import {startMaster} from '../helpers/master.ts';
import {startPingResponder} from '../helpers/ping-responder.ts';

const newDatabase = shareMariaDB(test);

for (const [setup, options] of Object.entries({
  [`${DATABASE_SERVER} and nginx`]: async () => ({nginx: true, database: {url: await newDatabase()}}),
  'the embedded store alone': () => ({}),
})) {
  test(`a server is listed online after its map loads, and gone after its shutdown, on ${setup}`, async (t) => {
    const master = await startMaster(t, await options());
    const game = await startPingResponder(t);

    const reply = await master.post({
      Event: 'mapLoad',
      Port: 7777,
      SQPPort: game.port,
      Name: 'Dockside',
      Map: 'docks',
    });
    t.deepEqual([reply.status, reply.json], [200, {status: 'success'}]);
    const entry = await master.listed(([server]) => server?.SQPStatus === 'online' && server);
    t.like(entry, {IP: '127.0.0.1', Port: 7777, Name: 'Dockside', Map: 'docks', IsOfficial: false});

    await master.post({Event: 'shutdown', Port: 7777});
    await master.listed((servers) => servers.length === 0);
    t.notRegex(master.programs.serve.stdout, /"level"/, 'ordinary heartbeats are not logged');
  });
}
