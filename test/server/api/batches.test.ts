import {once} from 'node:events';
import {connect} from 'node:net';
import test from 'ava';
import {MAX_BATCH_BYTES} from '../../../protocol/batch.ts';
import {request} from '../../helpers/http.ts';
import {startMaster} from '../../helpers/master.ts';
import {until} from '../../helpers/wait.ts';

const postBatch = (master, batch, {query = '', ...options} = {}) =>
  request(`${master.url}/heartbeats${query}`, {
    body: typeof batch === 'string' ? batch : JSON.stringify(batch),
    ...options,
  });
const heartbeats = (length, fields) =>
  Array.from({length}, (_, index) => ({Port: 1 + index, Name: `Server ${index}`, ...fields}));
const codesOf = ({json}) => json.results.map(({code}) => code ?? 'success');

test('each heartbeat of a batch has its own reply or refusal, through nginx', async (t) => {
  const master = await startMaster(t, {
    roles: ['api', 'publisher'],
    nginx: true,
    server: {maxServersPerIP: 3},
  });
  const first = await postBatch(master, [
    {Port: 1, Name: 'One', Players: 9, MaxPlayers: 4},
    {Port: 2, Nmae: 'Two'},
    null,
    {Port: 3, Name: 'Three', Details: {text: 'x'.repeat(16_384)}},
    ...heartbeats(7).slice(4),
  ]);
  t.deepEqual(codesOf(first), [
    'success',
    'unknown_field',
    'invalid_json',
    'too_large',
    'success',
    'success',
    'too_many_servers',
  ]);
  t.like(first, {
    status: 200,
    json: {status: 'success', results: [{warnings: [{code: 'players_over_max'}]}]},
  });
  await postBatch(master, [
    {Port: 1, Name: 'Later'},
    {Port: 5, Event: 'shutdown'},
  ]);
  await master.listed(
    (servers) =>
      servers
        .map(({Name}) => Name)
        .sort()
        .join() === 'Later,Server 5',
  );

  const largest = await postBatch(master, heartbeats(64, {Port: 1, Details: {text: 'x'.repeat(16_000)}}));
  t.deepEqual(new Set(codesOf(largest)), new Set(['success']));
  t.deepEqual((await postBatch(master, [])).json, {status: 'success', results: []});
  const deep = `[{"Port":1,"Name":"x","ID":${'['.repeat(200_000)}${']'.repeat(200_000)}}]`;
  t.deepEqual(codesOf(await postBatch(master, deep)), ['invalid_json']);

  for (const [batch, options, status, message] of [
    [heartbeats(65), {}, 413, /65 heartbeats, and the limit is 64/],
    [{Port: 1, Name: 'One'}, {}, 400, /must be a JSON array/],
    [`[${'1,'.repeat(500_000)}x]`, {}, 400, /line 1/],
    [' '.repeat(2 * MAX_BATCH_BYTES), {}, 413, /for a batch/],
    [[], {headers: {Origin: 'https://example.com'}}, 400, /Origin/],
  ]) {
    const reply = await postBatch(master, batch, options);
    t.is(reply.status, status);
    t.regex(reply.json.message, message);
  }
  t.like(await master.get('/heartbeats'), {status: 405, headers: {allow: 'POST'}});
});

test('a batch counts as one post, and over the limit each heartbeat is judged alone', async (t) => {
  const server = {heartbeatRatePerSecond: 0.01, heartbeatBurst: 2, serverTimeoutSeconds: 3600};
  const master = await startMaster(t, {roles: ['api'], server});
  const replies = [];
  for (let count = 0; count < 3; count++) replies.push(await postBatch(master, heartbeats(64)));
  t.deepEqual(
    replies.map(({status}) => status),
    [200, 200, 429],
  );
  t.true(replies[2].headers['retry-after'] > 60);

  const mixed = await postBatch(master, [
    {Port: 1, Event: 'shutdown'},
    {Port: 2, Name: 'Two'},
  ]);
  t.deepEqual(codesOf(mixed), ['success', 'rate_limited']);
  t.true(mixed.json.results[1].retryAfterSeconds > 60);
});

test('slow senders of large batches are bounded, and hold up no small one', async (t) => {
  const master = await startMaster(t, {roles: ['api'], server: {httpReadTimeoutSeconds: 60}});
  const slow = Array.from({length: 64}, () =>
    connect(new URL(master.url).port, '127.0.0.1').on('error', () => {}),
  );
  const hangUp = () => slow.forEach((socket) => socket.destroy());
  t.teardown(hangUp);
  await Promise.all(slow.map((socket) => once(socket, 'connect')));
  for (const socket of slow)
    socket.write('POST /heartbeats HTTP/1.1\r\nHost: x\r\nContent-Length: 1000000\r\n\r\n[');
  const large = `[${' '.repeat(40_000)}]`;
  await until(async () => (await postBatch(master, large)).status === 503);
  t.is((await postBatch(master, heartbeats(64))).status, 200);
  hangUp();
  await until(async () => (await postBatch(master, large)).status === 200);
});
