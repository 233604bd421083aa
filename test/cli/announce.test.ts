import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {readHeartbeat} from '../../protocol/heartbeat.ts';
import {startGame} from '../helpers/game.ts';
import {startMaster} from '../helpers/master.ts';
import {runMuster, startMuster} from '../helpers/process.ts';
import {startScriptedServer} from '../helpers/query.ts';
import {scratchDirectory} from '../helpers/scratch.ts';
import {scriptedMaster} from '../helpers/scripted-master.ts';
import {until} from '../helpers/wait.ts';

test('flags make one mapLoad, and win over the status file', async (t) => {
  const master = await scriptedMaster(t);
  const file = join(scratchDirectory(), 'status.json');
  writeFileSync(file, '\uFEFF{"name": "From the file",\r\n"custom": {"pvp": true}}');
  const flags = [
    '--master',
    master.url,
    '--status',
    file,
    ...'--port 7777 --name Dockside --tag a --tag b'.split(' '),
  ];
  t.like(await runMuster(t, ['announce', ...flags], {env: {MUSTER_API_KEY: 'the key'}}), {
    code: 0,
    stderr: '',
  });
  t.is(master.posts.length, 1);
  t.like(readHeartbeat(master.posts[0].body), {
    event: 'mapLoad',
    apiKey: 'the key',
    fields: {Port: 7777, Name: 'Dockside', Tags: ['a', 'b'], Custom: {pvp: true}},
  });
});

test('a bad field is refused before any post, and a post that no master takes fails', async (t) => {
  const master = await scriptedMaster(t);
  const announce = (...flags) => runMuster(t, ['announce', '--master', master.url, ...flags]);
  t.like(await announce('--port', '70000', '--name', 'x'), {
    code: 1,
    stderr: 'muster: Port must be a whole number from 1 to 65535.\n',
  });
  t.regex((await announce('--port', '7777')).stderr, /^muster: --name is required/);
  t.regex((await announce('--port', '7777', '--event', 'shutdwn')).stderr, /^muster: Event must be one of/);
  t.deepEqual(master.posts, []);
  master.answer = (response) => response.writeHead(503).end('<html>');
  const {code, stdout} = await announce('--port', '7777', '--event', 'shutdown', '--json');
  t.is(code, 1);
  t.like(JSON.parse(stdout), [{accepted: false, problems: [{code: 'bad_reply'}]}]);
});

for (const protocol of ['a2s', 'dqp', 'sqp']) {
  test(`--query relays a server that speaks ${protocol} for as long as it answers`, async (t) => {
    const master = await scriptedMaster(t);
    const facts = {
      Port: 7777,
      Name: '<color=red>Hot</color> \x01spot',
      Map: 'docks',
      Players: 2,
      MaxPlayers: 8,
    };
    const protocols = {a2s: false, dqp: false, sqp: false, [protocol]: true};
    const rateLimit = {perSecond: 1000, burst: 1000};
    const {status, host, port} = await startGame(t, facts, {protocols, rateLimit});
    const flags = [
      '--master',
      master.url,
      '--query',
      `127.0.0.1:${port}`,
      '--interval',
      '0.1',
      '--region',
      'eu',
    ];
    const relay = startMuster(t, ['announce', ...flags]);
    const last = (condition) => until(() => condition(master.posts.at(-1).body), String(condition));

    const {fields, secret} = readHeartbeat((await until(() => master.posts[0])).body, {mend: true});
    t.like(fields, {...facts, Name: 'Hot spot', Region: 'eu', QueryProtocol: protocol, SQPPort: port});
    status.update({Map: 'yard'});
    await last(({Event, Map}) => Event === 'mapLoad' && Map === 'yard');
    host.setEnabled(protocol, false);
    await last(({Event}) => Event === 'shutdown');
    host.setEnabled(protocol, true);
    await last(({Map, Secret}) => Map === 'yard' && Secret === secret);

    t.is((await relay.stop()).code, 0);
    t.deepEqual(master.posts.at(-1).body, {Event: 'shutdown', Port: 7777, Secret: secret});
  });
}

test('--query tells of the first miss when the server has never answered', async (t) => {
  const master = await scriptedMaster(t);
  const {port} = await startScriptedServer(t, () => []);
  // The second query is an hour away.
  const flags = ['--master', master.url, '--query', `127.0.0.1:${port}`, '--interval', '3600'];
  await startMuster(t, ['announce', ...flags]).printed(/answered none of .* not listed until it answers/);
  t.deepEqual(master.posts, []);
});

test('a status file that is not JSON is named, with the line and none of its text', async (t) => {
  const {url} = await scriptedMaster(t);
  const file = join(scratchDirectory(), 'status.json');
  writeFileSync(file, '{\n"APIKey": "hunter2",\n"Players": NaN,\n"Port": 1\n}\n');
  const {code, stderr} = await runMuster(t, ['announce', '--master', url, '--status', file]);
  t.is(code, 1);
  t.regex(stderr, /^muster: cannot read .*status\.json: it is not JSON: line 3 .*\n$/);
  t.notRegex(stderr, /ter2|Players/);
});

test('a hidden, unlisted room with no port is posted and removed by its secret', async (t) => {
  const master = await startMaster(t, {roles: ['api']});
  const flags = [
    'announce',
    '--master',
    master.url,
    ...'--hide-address --unlisted --join-url noray://relay.example.com/a'.split(' '),
  ];
  const entryOf = async (code) => (await master.get(`/join/${code}`)).json;
  const hidden = {
    JoinUrl: 'noray://relay.example.com/a',
    QueryProtocol: 'none',
    SQPStatus: 'online',
    IP: undefined,
  };
  t.regex(
    (await runMuster(t, [...flags, '--name', 'Lobby'])).stderr,
    /--hide-address needs --port or --secret/,
  );

  const room = ['--room', 'red', '--secret', 'sixteen characters'];
  const [, code] = /Join code: (\w{8})\n/.exec(
    (await runMuster(t, [...flags, ...room, '--name', 'Lobby'])).stdout,
  );
  t.like(await entryOf(code), {...hidden, Name: 'Lobby', Room: 'red'});
  await runMuster(t, ['announce', '--master', master.url, ...room, '--event', 'shutdown']);
  t.like(await entryOf(code), {code: 'not_found'});
});

test('--hostname is posted as Hostname', async (t) => {
  const master = await scriptedMaster(t);
  await runMuster(t, [
    'announce',
    '--master',
    master.url,
    ...'--port 1 --name x --hostname play.example.com'.split(' '),
  ]);
  t.like(master.posts, [{body: {Hostname: 'play.example.com'}}]);
});
