import {once} from 'node:events';
import test from 'ava';
import {WebSocket} from 'ws';
import {verifyBody} from '../../../protocol/dqp/signature.ts';
import {startHost} from '../../helpers/query.ts';
import {until} from '../../helpers/wait.ts';

async function connect(t, host, localAddress) {
  const socket = new WebSocket(`ws://127.0.0.1:${host.ports.webSocket}/any/path`, {localAddress});
  t.teardown(() => socket.terminate());
  const closed = new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));
  await once(socket, 'open');
  async function ask(text) {
    socket.send(text);
    return String((await once(socket, 'message'))[0]);
  }
  return {socket, closed, ask, askJson: async (text) => JSON.parse(await ask(text))};
}

test('bodies travel bare and signed, and errors leave the connection open', async (t) => {
  const options = {webSocket: true, secret: 'key', rateLimit: {perSecond: 0.001, burst: 4}};
  const {host} = await startHost(t, {rules: {a: 1}}, options);
  const {ask, askJson} = await connect(t, host);
  const {rev, sections} = await askJson('{"sections":["rules"]}');
  t.deepEqual(sections, {rules: {a: '1'}});
  t.truthy(verifyBody(await ask(''), 'key'));
  t.is((await askJson('[')).code, 'parse');
  t.true((await askJson(`{"if_rev":${rev}}`)).unchanged);
  t.is((await askJson('{}')).code, 'rate_limited');
  host.setEnabled('dqp', false);
  t.is((await askJson('{}')).code, 'state');
});

test('connections are capped for each address and in all', async (t) => {
  const {host} = await startHost(t, {}, {webSocket: {maxConnections: 2, maxConnectionsPerAddress: 1}});
  const first = await connect(t, host);
  await t.throwsAsync(connect(t, host));
  await connect(t, host, '127.0.0.2');
  await t.throwsAsync(connect(t, host, '127.0.0.3'));
  first.socket.close();
  await until(() => connect(t, host, '127.0.0.3'));
});

test('a large message closes the connection, whole or in one-byte fragments', async (t) => {
  const {host} = await startHost(t, {}, {webSocket: {idleTimeoutMs: 600_000}});
  const [whole, fragmented] = [await connect(t, host), await connect(t, host)];
  whole.socket.send(' '.repeat(4097));
  for (let sent = 0; sent < 4097; sent++) fragmented.socket.send(' ', {fin: false});
  t.deepEqual([await whole.closed, await fragmented.closed], [1009, 1009]);
});

test('endless empty fragments close the connection', async (t) => {
  const {host} = await startHost(t, {}, {webSocket: {idleTimeoutMs: 600_000}});
  const {socket, closed} = await connect(t, host);
  for (let sent = 0; sent < 25_000; sent++) socket.send('', {fin: false});
  t.is(await closed, 1006);
  t.is((await (await connect(t, host)).askJson('{}')).sections.info.name, 'Dockside');
});

test('an idle connection is closed', async (t) => {
  const {host} = await startHost(t, {}, {webSocket: {idleTimeoutMs: 500}});
  const {closed} = await until(() => connect(t, host));
  t.is(await closed, 1006);
});
