// Servers of the protocols that Muster asks but never answers, written from the protocols' descriptions.
import {once} from 'node:events';
import {createServer} from 'node:net';

const OPENARENA_INFO = String.raw`\hostname\^1Dock^xF80side\mapname\oa_dm1\clients\5\g_humanplayers\2\sv_maxclients\12\gametype\0\protocol\71\gamename\Quake3Arena\g_needpass\1`;
const OPENARENA_STATUS = String.raw`\sv_hostname\^1Dock^xF80side\fraglimit\20`;
const BEDROCK_TEXT = 'MCPE;§aDockside;800;1.21.80;2;12;1234567890;Pier;Survival;1;19132;19133;';

export const MINECRAFT_STATUS = {
  version: {name: '1.21.4', protocol: 769},
  players: {online: 2, max: 12, sample: [{name: 'Ann', id: '0'}]},
  description: {text: '  §aDock', extra: [{text: 'side', bold: true}, '\nSecond line']},
};

export function quake3Replies(request, info = OPENARENA_INFO) {
  const [, command, challenge] = /^\xff{4}get(info|status) (.*)$/.exec(request.toString('latin1')) ?? [];
  const values = `${command === 'info' ? info : OPENARENA_STATUS}\\challenge\\${challenge}`;
  const players = command === 'info' ? '' : '\n7 48 "^2Ann "A""\n-1 0 2 "Sarge"\n';
  return command ? [Buffer.from(`\xff\xff\xff\xff${command}Response\n${values}${players}`, 'latin1')] : [];
}

export function bedrockReplies(request, text = BEDROCK_TEXT) {
  if (request.length !== 33 || request[0] !== 1) return [];
  const [nonce, magic, bytes] = [request.subarray(1, 9), request.subarray(9, 25), Buffer.from(text)];
  const length = Buffer.of(bytes.length >> 8, bytes.length);
  return [Buffer.concat([Buffer.of(0x1c), nonce, Buffer.alloc(8), magic, length, bytes])];
}

/** A status packet. Its lengths always take three bytes, which a VarInt allows. */
export function minecraftReply(json = JSON.stringify(MINECRAFT_STATUS), trailer = '') {
  const withLength = (...pieces) => {
    const bytes = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
    const {length} = bytes;
    return Buffer.concat([Buffer.of(length | 0x80, (length >> 7) | 0x80, length >> 14), bytes]);
  };
  return withLength([0], withLength(json), trailer);
}

/** A TCP server that hands each connection to `serve`. `open` holds the connections that have not closed. */
export async function startTcpServer(t, serve = () => {}) {
  const open = new Set();
  const server = createServer((socket) => {
    open.add(socket);
    socket.on('error', () => {}).on('close', () => open.delete(socket));
    serve(socket.resume());
  });
  await once(server.listen({port: 0, host: '127.0.0.1', backlog: 4096}), 'listening');
  t.teardown(() => {
    server.close();
    for (const socket of open) socket.destroy();
  });
  return {host: '127.0.0.1', port: server.address().port, server, open};
}
