import test from 'ava';
import {Announcer, ListClient, ServerStatus} from '../../../sdk/index.ts';
import {startMaster} from '../../helpers/master.ts';
import {scriptedMaster} from '../../helpers/scripted-master.ts';
import {until} from '../../helpers/wait.ts';

const LOBBY = {Name: 'Lobby', JoinUrl: 'noray://relay.example.com/a', HideAddress: true, Unlisted: true};

function announce(t, masters, facts, options) {
  const status = new ServerStatus(facts);
  const announcer = new Announcer(status, {masters, updateGapMs: 1, ...options});
  t.teardown(() => announcer.shutdown());
  return {status, announcer};
}

test('the simplest server says none and is online, and one that names a query port is asked', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  announce(t, master.url, {Port: 7777, Name: 'A'});
  announce(t, master.url, {Port: 7778, Name: 'B', SQPPort: 7981});
  const servers = await master.listed((listed) => listed.length === 2 && listed);
  t.like(
    servers.toSorted((one, other) => one.Port - other.Port),
    [
      {QueryProtocol: 'none', SQPStatus: 'online'},
      {QueryProtocol: 'ping', SQPStatus: 'pending'},
    ],
  );
});

test('rooms share a port, and even a secret, under IDs of their own, and leave one by one', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  const options = {secret: 'one secret for every room'};
  const rooms = ['red', ' padded ', 7].map((Room) =>
    announce(t, master.url, {Port: 7777, Name: 'Table', Room}, options),
  );
  const listedAre = (some) =>
    master.listed(
      (servers) =>
        servers
          .map(({ID}) => ID)
          .sort()
          .join() ===
        some
          .map(({announcer}) => announcer.id)
          .sort()
          .join(),
    );
  await listedAre(rooms);
  rooms[0].status.update({Room: 'green'});
  await listedAre(rooms);
  await rooms[1].announcer.shutdown();
  await t.notThrowsAsync(listedAre(rooms.toSpliced(1, 1)));
});

test('each lobby of one user has its own join code, which outlasts a new JoinUrl and ends with the lobby', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  const client = new ListClient({masters: master.url});
  const heard = [];
  const {status, announcer} = announce(t, master.url, LOBBY, {onJoinCode: (code) => heard.push(code)});
  const other = announce(t, master.url, {...LOBBY, JoinUrl: 'noray://relay.example.com/b'}).announcer;
  t.is(announcer.joinCode, undefined);
  const code = await until(() => other.joinCode && announcer.joinCode);
  t.like(await client.join(code), {ID: announcer.id, JoinUrl: LOBBY.JoinUrl, IP: undefined});
  t.like(await client.join(other.joinCode), {ID: other.id});

  status.update({JoinUrl: 'noray://relay.example.com/c'});
  await until(async () => (await client.join(code)).JoinUrl.endsWith('/c'));
  t.deepEqual(heard, [code]);
  await announcer.shutdown();
  t.deepEqual([announcer.joinCode, await client.join(code)], [undefined, undefined]);
});

test("the join code is kept while its master answers, and is then another master's", async (t) => {
  const giving = (joinCode) => scriptedMaster(t, {heartbeat: {status: 'success', joinCode}});
  const masters = [await giving('AAAA2222'), await giving('BBBB3333'), await giving('\x1b[2Jjunk')];
  const heard = [];
  const options = {intervalMs: 20, onJoinCode: (code) => heard.push(code), onWarning() {}};
  const {announcer} = announce(
    t,
    masters.map(({url}) => url),
    LOBBY,
    options,
  );
  await until(() => masters.every(({posts}) => posts.length > 3));
  t.is(heard.length, 1);
  masters[heard[0] === 'AAAA2222' ? 0 : 1].stop();
  await until(() => heard.length === 2);
  t.deepEqual(heard.toSorted(), ['AAAA2222', 'BBBB3333']);
  t.is(announcer.joinCode, heard[1]);
});

test('a server that restarts with another secret after a crash is back by itself', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher'], server: {serverTimeoutSeconds: 4}});
  await master.post({Port: 7777, Name: 'Crashed', Secret: 'the secret of the run before'});
  const warnings = [];
  const onWarning = ({code}) => warnings.push(code);
  const {announcer} = announce(t, master.url, {Port: 7777, Name: 'Restarted'}, {intervalMs: 1300, onWarning});
  await master.listed(([server]) => server.ID === announcer.id);
  t.deepEqual(warnings, ['not_owner']);
});
