import {once} from 'node:events';
import {createServer} from 'node:http';
import {text} from 'node:stream/consumers';
import {request} from '../helpers/http.ts';

/** Stands in front of a real master, and records each request with the reply that it got. */
export async function startRecordingProxy(t, master) {
  const exchanges = [];
  const server = createServer(async (incoming, outgoing) => {
    const {method, url, headers} = incoming;
    const atMs = performance.now();
    try {
      const body = (await text(incoming)) || undefined;
      const reply = await request(master.url + url, {method, headers, body});
      exchanges.push({url, headers, atMs, heartbeat: body && JSON.parse(body), reply});
      outgoing.writeHead(reply.status, reply.headers).end(reply.bytes);
    } catch {
      outgoing.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return {url: `http://127.0.0.1:${server.address().port}`, exchanges};
}
