import test from 'ava';
import {prepareMaster, startMaster} from '../../helpers/master.ts';
import {startPingResponder} from '../../helpers/ping-responder.ts';
import {runMuster} from '../../helpers/process.ts';
import {startHost} from '../../helpers/query.ts';
import {until} from '../../helpers/wait.ts';

const quick = {serverTimeoutSeconds: 3, sqpCheckIntervalSeconds: 0.3, sqpTimeoutMilliseconds: 600};

test('a checker that hears nobody delists nobody, and /health, doctor and the log say so', async (t) => {
  const master = await startMaster(t, {server: quick});
  const games = [];
  for (let network = 1; network <= 6; network++) {
    const from = `127.${network}.0.1`;
    games.push(await startPingResponder(t, from));
    await master.post({Event: 'mapLoad', Port: 1, SQPPort: games.at(-1).port, Name: 'n'}, {from});
  }
  const online = (servers) => servers.filter(({SQPStatus}) => SQPStatus === 'online').length;
  await master.listed((servers) => online(servers) === 6);

  for (const game of games) game.isSilent = true;
  await master.programs.serve.printed(/"level":"error".*cut off from IPv4/);
  const health = async () => (await master.get('/health')).json;
  await until(async () => (await health()).checker.cutOff);
  t.like(await health(), {status: 'degraded', checker: {alive: true, cutOff: ['IPv4']}});
  const doctor = await runMuster(t, ['doctor', '--config', master.config]);
  t.is(doctor.code, 1);
  t.regex(doctor.stdout, /checker.*cut off from IPv4/);
  const {pings} = games[0];
  await until(() => games[0].pings > pings + 4);
  t.is(online((await master.list()).Servers), 6);

  for (const game of games.slice(1)) game.isSilent = false;
  await master.listed((servers) => servers.length === 5 && online(servers) === 5);
  await until(async () => (await health()).status === 'ok');
});

test('once the checker is gone, a heartbeat’s counts replace its last ones', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher', 'checker'], server: quick});
  const {status} = await startHost(t, {Port: 1, QueryProtocol: 'a2s', Players: 16, MaxPlayers: 16});
  const {SQPPort} = status.heartbeatFields;
  const shows = (counts) =>
    until(async () => {
      await master.post({Port: 1, Name: 'n', QueryProtocol: 'a2s', SQPPort, Players: 2, MaxPlayers: 32});
      const [{Players, MaxPlayers}] = (await master.list()).Servers;
      return `${Players}/${MaxPlayers}` === counts;
    });
  await shows('16/16');
  await master.programs.checker.stop();
  t.true(await shows('2/32'));
});

test('a shutdown without the Secret is refused, and removes the server once it stops answering', async (t) => {
  const master = await prepareMaster(t, {
    server: {serverTimeoutSeconds: 600, sqpCheckIntervalSeconds: 600, sqpTimeoutMilliseconds: 1500},
  });
  await master.start();
  const game = await startPingResponder(t);
  await master.post({Port: 1, SQPPort: game.port, Name: 'n', Secret: 'a secret of its own'});
  await master.listed(([server]) => server.SQPStatus === 'online');
  const refusal = await master.post({Port: 1, Event: 'shutdown'});
  t.like(refusal, {status: 409, json: {code: 'not_owner'}});
  t.true(Number(refusal.headers['retry-after']) > 400);
  await until(() => game.pings >= 3);
  t.is((await master.list()).Servers.length, 1);
  game.isSilent = true;
  await master.listed((servers) => servers.length === 0);
});
