import {once} from 'node:events';
import {connect} from 'node:net';
import {text} from 'node:stream/consumers';
import test from 'ava';
import {makeFleet} from '../../../bench/fleet.ts';
import {startMaster} from '../../helpers/master.ts';
import {until} from '../../helpers/wait.ts';

async function open(t, master, request) {
  const socket = connect(new URL(master.url).port, '127.0.0.1').on('error', () => {});
  t.teardown(() => socket.destroy());
  await once(socket, 'connect');
  socket.write(request);
  return socket;
}

/** Keeps the connection busy, so that only a limit on the whole request can end it. */
async function drip(t, master, start) {
  const socket = await open(t, master, start);
  const timer = setInterval(() => socket.write('x'), 50);
  t.teardown(() => clearInterval(timer));
  let reply = '';
  await new Promise((resolve) => socket.on('data', (data) => (reply += data)).on('close', resolve));
  return reply;
}

/** Every timeout but the one under test is longer than the test may take. */
function startWith(t, timeouts, roles = ['api']) {
  const long = ['ReadHeader', 'Read', 'Write', 'Idle'].map((name) => [`http${name}TimeoutSeconds`, 900]);
  return startMaster(t, {roles, server: {...Object.fromEntries(long), ...timeouts}});
}

test('slow headers are refused', async (t) => {
  const master = await startWith(t, {httpReadHeaderTimeoutSeconds: 0.3});
  t.regex(await drip(t, master, 'POST /heartbeat HTTP/1.1\r\nX-Slow: '), /^HTTP\/1.1 408.*request_timeout/s);
});

test('a slow body is refused', async (t) => {
  const master = await startWith(t, {httpReadTimeoutSeconds: 0.3});
  const head = 'POST /heartbeat HTTP/1.1\r\nHost: x\r\nContent-Length: 16000\r\n\r\n';
  t.regex(await drip(t, master, head), /^HTTP\/1.1 408.*request_timeout/s);
});

test('an idle connection is closed', async (t) => {
  const master = await startWith(t, {httpIdleTimeoutSeconds: 0.2});
  t.regex(await text(await open(t, master, 'GET /health HTTP/1.1\r\nHost: x\r\n\r\n')), /^HTTP\/1.1 200/);
});

test('a client that never reads its replies is dropped', async (t) => {
  const master = await startWith(t, {httpWriteTimeoutSeconds: 1}, ['api', 'publisher']);
  const fleet = makeFleet(60, 1, {heavy: true});
  await Promise.all(fleet.map(({ip, body}) => master.post(body, {from: ip})));
  await master.listed((servers) => servers.length === 60);
  const request = 'GET /list.json HTTP/1.1\r\nHost: x\r\n\r\n';
  const socket = await open(t, master, request.repeat(400));
  // Without reading, only a write shows that the other side has gone.
  await t.notThrowsAsync(until(() => socket.destroyed || void socket.write(request), 'a reset'));
});

test('a body that announces too much is refused before it is sent', async (t) => {
  const master = await startWith(t, {});
  const socket = await open(
    t,
    master,
    'POST /heartbeat HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999\r\n\r\n',
  );
  t.regex(await text(socket), /^HTTP\/1.1 413.*Connection: close.*too_large/s);
});

test('what is not HTTP gets a JSON refusal', async (t) => {
  const master = await startWith(t, {});
  t.regex(await text(await open(t, master, 'hello\r\n\r\n')), /^HTTP\/1.1 400.*"code":"invalid_request"/s);
});
