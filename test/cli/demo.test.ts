import test from 'ava';
import {GAMES} from '../../cli/demo/catalog.ts';
import {Match} from '../../cli/demo/match.ts';
import {inventProfile} from '../../cli/demo/profile.ts';
import {HOSTED_PROTOCOLS} from '../../protocol/query-protocols.ts';
import {readHeartbeat} from '../../protocol/heartbeat.ts';
import {QueryClient, ServerStatus} from '../../sdk/index.ts';
import {startMaster} from '../helpers/master.ts';
import {runMuster, startMuster} from '../helpers/process.ts';
import {scriptedMaster} from '../helpers/scripted-master.ts';
import {until} from '../helpers/wait.ts';

test('the demo lists servers that answer all four protocols, and takes them away when it is stopped', async (t) => {
  const master = await startMaster(t);
  const demo = startMuster(t, ['demo', '--master', master.url, '--servers', '12']);
  const isOnline = ({SQPStatus}) => SQPStatus === 'online';
  const servers = await master.listed((listed) => listed.filter(isOnline).length === 12 && listed);

  const client = new QueryClient();
  t.teardown(() => client.close());
  for (const {IP, SQPPort, Name, QueryWebSocketPort} of servers) {
    t.true(QueryWebSocketPort > 0);
    for (const protocol of HOSTED_PROTOCOLS) {
      const {info} = await client.query({host: IP, port: SQPPort}, {protocol});
      t.is(info.Name, protocol === 'ping' ? undefined : Name);
    }
  }
  t.like(await demo.stop('SIGINT'), {code: 0, stderr: ''});
  await master.listed((listed) => listed.length === 0);
});

test('the demo posts only to a master on loopback, and to none that this one names', async (t) => {
  const other = await scriptedMaster(t);
  // Not a loopback address, yet a post to it would arrive here.
  const refused = await runMuster(t, ['demo', '--master', `http://0.0.0.0:${other.port}`]);
  t.is(refused.code, 1);
  t.regex(refused.stderr, /only to a master on loopback/);

  const master = await scriptedMaster(t, {heartbeat: {status: 'success', masters: [other.url]}});
  const demo = startMuster(t, ['demo', '--master', master.url, '--servers', '20']);
  await until(() => master.posts.length > 20);
  await demo.stop();
  t.deepEqual(other.requests, []);
});

test('the demo ends at once when its master does not take posts', async (t) => {
  const master = await scriptedMaster(t);
  master.answer = (response) => response.destroy();
  const {code, stderr} = await runMuster(t, ['demo', '--master', master.url]);
  t.is(code, 1);
  t.regex(stderr, /^muster: .*muster serve --local.*\n$/);
});

test('whatever the demo invents is a valid heartbeat, and its matches move', (t) => {
  const counts = new Set();
  for (const game of GAMES.flatMap((game) => Array(50).fill(game))) {
    const profile = inventProfile(game);
    const match = new Match(game, profile.MaxPlayers);
    const before = match.facts;
    for (let turn = 0; turn < 100; turn++) match.play();
    match.nextRound();
    const {fields, warnings} = readHeartbeat(
      new ServerStatus({...profile, ...match.facts, Port: 1}).heartbeatFields,
    );
    t.deepEqual(warnings, []);
    t.not(fields.Map, before.Map);
    counts.add(Math.sign(match.facts.playerList.length - before.playerList.length));
  }
  t.is(counts.size, 3, 'people came, went and stayed');
});
