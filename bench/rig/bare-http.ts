// The baselines: node bare-http.ts PORT [DIRECTORY]. It parses each post and stores nothing. Given a directory, it
// keeps the posts instead, and rewrites and gzips the whole list there once a second. A GET gives BENCH_FILE,
// from memory.
import {readFileSync, renameSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {join} from 'node:path';
import {gzipSync} from 'node:zlib';
import {formatTime} from '../../protocol/list.ts';
import {serverId} from '../../protocol/server-id.ts';

const [port, directory] = process.argv.slice(2);
const servers = new Map();
let list;

function keep(IP, heartbeat) {
  const derived = {SQPPort: 7980, QueryProtocol: 'ping', IsOfficial: false, SQPStatus: 'online'};
  const entry = {ID: serverId(IP), IP, ...derived, ...heartbeat, LastSeen: formatTime(Date.now())};
  servers.set(IP, {...entry, Event: undefined, Details: undefined});
}

function rewrite() {
  const plain = Buffer.from(JSON.stringify({Servers: [...servers.values()]}));
  for (const [name, bytes] of [
    ['list.json.gz', gzipSync(plain)],
    ['list.json', plain],
  ]) {
    writeFileSync(join(directory, 'temporary'), bytes);
    renameSync(join(directory, 'temporary'), join(directory, name));
  }
}

// An idle connection that is closed just as it is used again would fail a post.
createServer({keepAliveTimeout: 60_000}, (request, response) => {
  if (request.method === 'GET') return response.end((list ??= readFileSync(process.env.BENCH_FILE)));
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    const heartbeat = JSON.parse(Buffer.concat(chunks));
    if (directory) keep(request.headers['x-real-ip'], heartbeat);
    response.setHeader('Content-Type', 'application/json').end('{"status":"success"}');
  });
}).listen(Number(port), '127.0.0.1', 4096, () => console.log('ready'));
if (directory) setInterval(rewrite, 1000);
