import test from 'ava';
import {pingServers, sortServers} from '../../sdk/index.ts';
import {startGame} from '../helpers/game.ts';
import {startPingResponder} from '../helpers/ping-responder.ts';
import {entry} from '../helpers/scripted-master.ts';

test("each server gets its ping and, where its protocol tells them, its own counts in place of the list's", async (t) => {
  const {port} = await startGame(t, {Port: 7777, Name: 'Dockside', Players: 6, MaxPlayers: 8});
  const silent = Object.assign(await startPingResponder(t), {isSilent: true});
  const listed = {SQPPort: port, Players: 1, MaxPlayers: 8};
  const servers = [
    entry('a silent one', {...listed, SQPPort: silent.port, PingMs: 1}),
    ...['ping', 'a2s', 'dqp', 'sqp'].map((QueryProtocol) => entry(QueryProtocol, {...listed, QueryProtocol})),
    // Were it asked, this address would reach the same game.
    entry('unspecified', {...listed, IP: '0.0.0.0'}),
  ];
  const progress = [];
  const pinged = await pingServers(servers, {onResult: (_, done) => progress.push(done)});

  t.deepEqual(
    pinged.map(({Name, PingMs, Players, FreeSlots}) => [Name, PingMs >= 0, Players, FreeSlots]),
    [
      ['a silent one', false, 1, undefined],
      ['ping', true, 1, undefined],
      ['a2s', true, 6, 2],
      ['dqp', true, 6, 2],
      ['sqp', true, 6, 2],
      ['unspecified', false, 1, undefined],
    ],
  );
  t.deepEqual(progress, [1, 2, 3, 4, 5, 6]);
  t.is(servers[2].Players, 1, "the list's own entries are left alone");
  t.is(sortServers(pinged, {by: 'ping'}).at(-2).Name, 'a silent one');
});

test('a server with a protocol of a later release is passed over', async (t) => {
  const server = entry('later', {QueryProtocol: 'telepathy'});
  t.deepEqual(await pingServers([server]), [server]);
});

test('a signal ends the pinging', async (t) => {
  const silent = Object.assign(await startPingResponder(t), {isSilent: true});
  const options = {timeoutMs: 600_000, signal: AbortSignal.timeout(20)};
  await t.throwsAsync(pingServers([entry('silent', {SQPPort: silent.port})], options), {code: 'aborted'});
});
