import {connect} from 'node:net';
import {setTimeout as sleep} from 'node:timers/promises';

const MAX_CONNECTIONS = 256;

/**
 * Returns the function that posts one server's heartbeat to `url`, over connections that stay open. It writes to plain
 * sockets, because Node's HTTP client would take as much of the shared cores as the API does.
 */
export function poster(run, url) {
  const {hostname, port} = new URL(url);
  const sockets = new Set();
  const idle = [];
  const waiting = [];
  run.teardown(() => sockets.forEach((socket) => socket.destroy()));

  function open() {
    const socket = connect({host: hostname, port, noDelay: true}).setEncoding('latin1');
    sockets.add(socket);
    // Each reply is small and written at once, so it arrives in one piece.
    socket.on('data', (reply) => {
      const {resolve, reject} = socket.post;
      if (reply.startsWith('HTTP/1.1 200')) resolve();
      else reject(new Error(`A heartbeat got ${reply}`));
      send(socket, waiting.shift());
    });
    socket.on('error', () => {});
    return socket.on('close', () => {
      sockets.delete(socket);
      if (socket.post) socket.post.reject(new Error('A heartbeat got no reply.'));
      else idle.splice(idle.indexOf(socket), 1);
    });
  }

  function send(socket, post) {
    socket.post = post;
    if (post) socket.write(post.text);
    else idle.push(socket);
  }

  return ({ip, body}, changes) =>
    new Promise((resolve, reject) => {
      const json = JSON.stringify({...body, ...changes});
      const headers = `Host: bench\r\nX-Real-IP: ${ip}\r\nContent-Length: ${Buffer.byteLength(json)}`;
      const post = {text: `POST /heartbeat HTTP/1.1\r\n${headers}\r\n\r\n${json}`, resolve, reject};
      if (idle.length === 0 && sockets.size >= MAX_CONNECTIONS) waiting.push(post);
      else send(idle.pop() ?? open(), post);
    });
}

export async function postAll(post, fleet) {
  const queue = fleet.values();
  await Promise.all(
    Array.from({length: 128}, async () => {
      for (const server of queue) await post(server);
    }),
  );
}

/** Calls `act(index)` at an even rate, however slowly the calls end, and waits for them all. */
export async function atRate(perSecond, seconds, act) {
  const startMs = performance.now();
  const calls = [];
  for (let index = 0; index < perSecond * seconds; index++) {
    const earlyMs = startMs + (index * 1000) / perSecond - performance.now();
    if (earlyMs > 0) await sleep(earlyMs);
    calls.push(act(index));
  }
  await Promise.all(calls);
}
