// node silent-tcp.ts PORT: a TCP port that never answers, like one behind a firewall. Once the queue of a
// listener that accepts nothing is full, Linux drops every further attempt to connect.
import {once} from 'node:events';
import {writeSync} from 'node:fs';
import {connect, createServer} from 'node:net';

const port = Number(process.argv[2]);
await once(createServer().listen({host: '0.0.0.0', port, backlog: 1}), 'listening');
for (let made = 0; made < 3; made++) connect(port, '127.0.0.1');
process.nextTick(() => {
  writeSync(1, 'ready\n');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
});
