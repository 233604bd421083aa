import {createSocket} from 'node:dgram';
import {once} from 'node:events';
import ipaddr from 'ipaddr.js';

const TYPES = {1: 'A', 16: 'TXT', 28: 'AAAA'};
const [SERVER_FAILURE, NO_SUCH_NAME] = [2, 3];

/**
 * A DNS server on loopback, whose `address` goes in `[SERVER] dnsServers`. `zone` maps each name to records such as
 * `{A: ['127.0.0.1'], TXT: ['text']}`, to 'failing' or to 'silent', and may be changed. `asked` gets each question.
 */
export async function startDns(t, zone = {}) {
  const socket = createSocket('udp4');
  const asked = [];
  socket.on('message', (query, peer) => {
    const labels = [];
    let at = 12;
    for (; query[at] > 0; at += query[at] + 1)
      labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
    const [name, type] = [labels.join('.').toLowerCase(), query.readUInt16BE(at + 1)];
    asked.push(`${TYPES[type]} ${name}`);
    const records = zone[name];
    if (records === 'silent') return;
    const answers = (records?.[TYPES[type]] ?? []).map((value) => answer(type, value));
    const code = records === 'failing' ? SERVER_FAILURE : records ? 0 : NO_SUCH_NAME;
    const header = Buffer.of(query[0], query[1], 0x85, 0x80 | code, 0, 1, 0, answers.length, 0, 0, 0, 0);
    socket.send(Buffer.concat([header, query.subarray(12, at + 5), ...answers]), peer.port, peer.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  t.teardown(() => socket.close());
  return {address: `127.0.0.1:${socket.address().port}`, zone, asked};
}

/** A record for the name in the question, with a TTL of 0. */
function answer(type, value) {
  const data =
    TYPES[type] === 'TXT' ? [value.length, ...Buffer.from(value)] : ipaddr.parse(value).toByteArray();
  return Buffer.of(0xc0, 12, 0, type, 0, 1, 0, 0, 0, 0, 0, data.length, ...data);
}
