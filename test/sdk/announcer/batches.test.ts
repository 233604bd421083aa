import test from 'ava';
import {Announcer, ServerStatus} from '../../../sdk/index.ts';
import {startMaster} from '../../helpers/master.ts';
import {start} from '../../helpers/process.ts';
import {scriptedMaster} from '../../helpers/scripted-master.ts';
import {until} from '../../helpers/wait.ts';

function announceRooms(t, count, options, factsOf = () => ({})) {
  const warnings = [];
  const rooms = Array.from({length: count}, (_, index) => {
    const status = new ServerStatus({
      Port: 7777,
      Room: `room-${index}`,
      Name: `Room ${index}`,
      ...factsOf(index),
    });
    return {
      status,
      announcer: new Announcer(status, {onWarning: ({code}) => warnings.push([index, code]), ...options}),
    };
  });
  const shutDown = () => Promise.all(rooms.map(({announcer}) => announcer.shutdown()));
  t.teardown(shutDown);
  return {rooms, warnings, shutDown};
}

test.serial(
  'one address keeps 1,000 rooms current through nginx, under the default rate limit',
  async (t) => {
    const server = {heartbeatRatePerSecond: 5, heartbeatBurst: 20, maxServersPerIP: 1000};
    const master = await startMaster(t, {roles: ['api', 'publisher'], nginx: true, server});
    const {rooms, warnings, shutDown} = announceRooms(t, 1000, {masters: master.url});
    await master.listed((servers) => servers.length === 1000);
    for (const {status} of rooms) status.update({Players: 3});
    await master.listed((servers) => servers.filter(({Players}) => Players === 3).length === 1000);
    await shutDown();
    await master.listed((servers) => servers.length === 0);
    t.deepEqual(warnings, []);
  },
);

test("one room's refusal reaches only its own announcer", async (t) => {
  const master = await startMaster(t, {roles: ['api']});
  const faults = [{}, {MaxPlayers: -1}, {Details: {text: 'x'.repeat(2 ** 21)}}, {Custom: {id: 1n}}, {}];
  const {rooms, warnings} = announceRooms(t, 5, {masters: master.url}, (index) => faults[index]);
  await until(() => warnings.length >= 3 && rooms[4].announcer.masters[0].listed);
  t.deepEqual(warnings.toSorted().slice(0, 1), [[1, 'invalid_field']]);
  t.deepEqual(
    rooms.map(({announcer}) => announcer.masters[0].listed),
    [true, false, false, false, true],
  );
});

test('rooms that post at different moments still share their requests', async (t) => {
  const master = await scriptedMaster(t);
  announceRooms(t, 20, {masters: master.url, intervalMs: 100});
  await until(() => master.posts.length >= 100);
  t.true(master.requests.length <= 20, `${master.requests.length} requests`);
});

test('behind a proxy that passes only /heartbeat, each room posts alone', async (t) => {
  const master = await scriptedMaster(t);
  master.answer = (response, {url}) =>
    url.startsWith('/heartbeats') ? response.writeHead(404).end() : response.end('{"status":"success"}');
  const {rooms, warnings} = announceRooms(t, 3, {masters: master.url});
  await until(() => rooms.every(({announcer}) => announcer.masters[0].listed));
  t.deepEqual(warnings, []);
});

test('rooms do not keep a finished game alive, but their shutdown does', async (t) => {
  const master = await scriptedMaster(t);
  const game = `import {Announcer, ServerStatus} from 'muster-masterserver/sdk';
    const rooms = Array.from({length: 30}, (_, index) =>
      new Announcer(new ServerStatus({Port: 1 + index, Name: 'x'}), {masters: '${master.url}', intervalMs: 300}));
    while (!rooms.every((room) => room.masters[0].listed)) await new Promise((resolve) => setTimeout(resolve, 10));
    await Promise.all(rooms.slice(0, 10).map((room) => room.shutdown()));`;
  t.like(await start(t, process.execPath, ['--input-type=module', '-e', game]).ended, {code: 0, stderr: ''});
  t.is(master.posts.filter(({body}) => body.Event === 'shutdown').length, 10);
});
