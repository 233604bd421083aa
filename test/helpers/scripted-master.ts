import {once} from 'node:events';
import {createServer} from 'node:http';
import {json} from 'node:stream/consumers';
import {formatEndpoint} from '../../protocol/address.ts';
import {formatTime} from '../../protocol/list.ts';

/**
 * A master that says what a test tells it to, for what a real one never does. It serves `files` by name and
 * records `requests` and `posts`. While `answer` is set, that function answers instead.
 */
export async function scriptedMaster(t, files = {}, host = '127.0.0.1') {
  const master = {files, requests: [], posts: [], answer: undefined, clockOffsetMs: 0};
  const server = createServer(async (request, response) => {
    const name = request.url.slice(1).replace('?mend=1', '');
    master.requests.push(name);
    const served = {heartbeat: {status: 'success'}, ...master.files};
    if (request.method === 'POST') {
      const from = request.socket.remoteAddress;
      const bodies = [await json(request)].flat();
      for (const body of bodies) master.posts.push({body, from, atMs: performance.now()});
      served.heartbeats = {status: 'success', results: bodies.map(() => served.heartbeat)};
    }
    response.setHeader('Date', new Date(Date.now() + master.clockOffsetMs).toUTCString());
    if (master.answer) return master.answer(response, request);
    const file = served[name];
    response.writeHead(file ? 200 : 404).end(JSON.stringify(file));
  });
  await once(server.listen(0, host), 'listening');
  const stop = () => server.close().closeAllConnections();
  t.teardown(stop);
  const {port} = server.address();
  return Object.assign(master, {port, url: `http://${formatEndpoint(host, port)}`, stop});
}

export function entry(name, fields = {}) {
  return {
    ID: name.padEnd(16, '_'),
    IP: '127.0.0.1',
    Port: 7777,
    SQPPort: 7980,
    QueryProtocol: 'ping',
    Name: name,
    IsOfficial: false,
    SQPStatus: 'online',
    LastSeen: '2025-06-01T12:00:00Z',
    ...fields,
  };
}

export function listFile(Servers, {ageSeconds = 0, ...header} = {}) {
  const GeneratedAt = formatTime(Date.now() - ageSeconds * 1000);
  return {Epoch: 'first', Revision: 10, GeneratedAt, Masters: [], ...header, Servers};
}

export function changesFile(Since, Revision, {Servers = [], ...rest} = {}) {
  return listFile(Servers, {Revision, Since, Wider: [], Changed: [], Removed: [], ...rest});
}

export function namesIn({servers}) {
  return servers.map(({Name}) => Name).sort();
}
