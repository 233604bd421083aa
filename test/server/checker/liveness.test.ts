import test from 'ava';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {startMaster} from '../../helpers/master.ts';
import {startPingResponder} from '../../helpers/ping-responder.ts';
import {shared} from '../../helpers/shared.ts';
import {until} from '../../helpers/wait.ts';

const sharedMaster = shared(test, async (t) =>
  startMaster(t, {
    nginx: true,
    server: {serverTimeoutSeconds: 2, sqpCheckIntervalSeconds: 0.2, sqpTimeoutMilliseconds: 400},
    database: {url: await (await startMariaDB(t)).newDatabase()},
  }),
);
const statusOf = (servers, port) => servers.find(({Port}) => Port === port)?.SQPStatus;

test.serial('a server that posted only mapLoad stays while it answers, goes, and returns', async (t) => {
  const master = await sharedMaster();
  const game = await startPingResponder(t);
  await master.post({Event: 'mapLoad', Port: 1, SQPPort: game.port, Name: 'long map'});
  await master.post({Port: 2, SQPPort: game.port, Name: 'timed, and posted later'});
  await master.listed((servers) => statusOf(servers, 2));
  const {Revision} = await master.listed((servers, list) => !statusOf(servers, 2) && list);
  t.is(statusOf((await master.list()).Servers, 1), 'online');

  const {pings} = game;
  game.toDrop = 1;
  await until(() => game.pings > pings + 4);
  t.is((await master.list()).Revision, Revision, 'one lost packet changes nothing');

  game.isSilent = true;
  await master.listed((servers) => servers.length === 0);
  game.isSilent = false;
  await master.listed((servers) => statusOf(servers, 1) === 'online');
});

test.serial('a host behind a closed port is told so in its next reply', async (t) => {
  const master = await sharedMaster();
  const game = await startPingResponder(t);
  game.isSilent = true;
  const post = async () => (await master.post({Port: 3, SQPPort: game.port, Name: 'closed'})).json;
  t.deepEqual(await post(), {status: 'success'});
  await until(async () => (await post()) && statusOf((await master.list()).Servers, 3) === 'offline');
  const {warnings} = await post();
  t.like(warnings, [{code: 'sqp_unreachable'}]);
  t.regex(warnings[0].message, new RegExp(`127.0.0.1:${game.port} does not answer ping over UDP.*firewall`));
});
