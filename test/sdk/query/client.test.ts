import test from 'ava';
import {PONG} from '../../../protocol/ping.ts';
import {detectProtocol} from '../../../sdk/query/detect.ts';
import {bindUdpSocket} from '../../../sdk/udp.ts';
import {openClient, PATIENT, startHost, startScriptedServer} from '../../helpers/query.ts';
import {until} from '../../helpers/wait.ts';

const PING = {protocol: 'ping', ...PATIENT};

test('a lost request is sent again, as often as allowed', async (t) => {
  const client = openClient(t);
  const lossy = await startScriptedServer(t, () => (lossy.requests.length > 1 ? [PONG] : []));
  t.like(await client.query(lossy, {protocol: 'ping', timeoutMs: 100, attempts: 50}), {
    protocol: 'ping',
    ip: '127.0.0.1',
  });
  const silent = await startScriptedServer(t, () => []);
  await t.throwsAsync(client.query(silent, {protocol: 'ping', timeoutMs: 20, attempts: 3}), {
    code: 'timeout',
  });
  await until(() => silent.requests.length === 3);
});

test('a reply from another port does not count', async (t) => {
  const other = await startScriptedServer(t, () => []);
  const server = await startScriptedServer(
    t,
    (_, peer) => void other.socket.send(PONG, peer.port, peer.address),
  );
  await t.throwsAsync(openClient(t).query(server, {protocol: 'ping', timeoutMs: 100}), {code: 'timeout'});
});

test('an abort or a close ends queries at once, those that wait their turn included', async (t) => {
  const silent = await startScriptedServer(t, () => []);
  const client = openClient(t);
  const controller = new AbortController();
  const start = (signal) =>
    Array.from({length: 100}, () => client.query(silent, {...PING, signal}).catch(({code}) => code));
  const first = start(controller.signal);
  await until(() => silent.requests.length > 0);
  controller.abort();
  t.deepEqual(new Set(await Promise.all(first)), new Set(['aborted']));
  await t.throwsAsync(client.query({host: 'localhost', port: 9}, {...PING, signal: controller.signal}), {
    code: 'aborted',
  });
  const second = start();
  client.close();
  t.deepEqual(new Set(await Promise.all(second)), new Set(['closed']));
});

test('a host name is looked up, and bad options are refused by name', async (t) => {
  const {client, target} = await startHost(t);
  for (const host of ['localhost', '::FFFF:7F00:1'])
    t.is((await client.query({...target, host}, PING)).ip, '127.0.0.1');
  for (const [name, value] of Object.entries({protocol: 'gamespy', timeoutMs: 0, attempts: 0, secret: 'x'})) {
    await t.throwsAsync(client.query(target, {...PING, [name]: value}), {
      code: 'invalid_option',
      message: new RegExp(name),
    });
  }
});

test('many queries to one server each get their own answer', async (t) => {
  const {ask} = await startHost(t, {rules: {a: 1}});
  const results = await Promise.all(
    Array.from({length: 150}, (_, index) => ask(['a2s', 'dqp', 'sqp'][index % 3], {rules: true})),
  );
  t.true(results.every(({info, rules}) => info.Name === 'Dockside' && rules.a === '1'));
});

test('the best protocol that answers is detected', async (t) => {
  const {host, client, target} = await startHost(t);
  for (const best of ['dqp', 'a2s', 'sqp', 'ping']) {
    t.is(await detectProtocol(client, target, PATIENT), best);
    host.setEnabled(best, false);
  }
  await t.throwsAsync(detectProtocol(client, target, {timeoutMs: 20}), {code: 'timeout', message: /none of/});
});

test.serial('8,192 queries at once lose no answer, though most of them never get one', async (t) => {
  const client = openClient(t);
  const live = await Promise.all(Array.from({length: 500}, () => startScriptedServer(t, () => [PONG])));
  const controller = new AbortController();
  const dead = Array.from({length: 8192 - live.length}, (_, index) => ({
    host: `127.9.${index >> 8}.${index & 255}`,
    port: 9,
  }));
  const options = {...PING, attempts: 1, signal: controller.signal};
  const unanswered = Promise.all(dead.map((target) => client.query(target, options).catch(({code}) => code)));
  t.is((await Promise.all(live.map((target) => client.query(target, options)))).length, 500);
  controller.abort();
  t.deepEqual(new Set(await unanswered), new Set(['aborted']));
});

test.serial('a reply that waited out a stall of ours is no timeout', async (t) => {
  const socket = await bindUdpSocket('127.0.0.1', 0);
  t.teardown(() => socket.close());
  socket.on('message', (_, peer) => {
    socket.send(PONG, peer.port, peer.address);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  });
  const target = {host: '127.0.0.1', port: socket.address().port};
  await t.notThrowsAsync(openClient(t).query(target, {protocol: 'ping', timeoutMs: 100, attempts: 1}));
});

for (const [floods, outcome] of [
  [1, 'ping'],
  [2, 'socket_error'],
]) {
  test.serial(
    `a reply that our full socket dropped ${floods} of 2 times is not the server's failure`,
    async (t) => {
      const socket = await bindUdpSocket('127.0.0.1', 0);
      t.teardown(() => socket.close());
      let requests = 0;
      socket.on('message', (_, {port, address}) => {
        // More than the largest buffer that the client asks for, sent before it can read any.
        if (++requests <= floods)
          for (let sent = 0; sent < 200; sent++) socket.send(Buffer.alloc(60_000), port, address);
        else socket.send(PONG, port, address);
      });
      const query = openClient(t).query(
        {host: '127.0.0.1', port: socket.address().port},
        {protocol: 'ping', timeoutMs: 300, attempts: 1},
      );
      t.is(
        await query.then(
          ({protocol}) => protocol,
          ({code}) => code,
        ),
        outcome,
      );
    },
  );
}
