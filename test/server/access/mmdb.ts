import ipaddr from 'ipaddr.js';

const STRING = 2;
const UINT32 = 6;
const MAP = 7;

/** Short strings, numbers and small maps are all that a country file needs. */
function encode(value) {
  const field = (type, size, ...parts) => Buffer.concat([Buffer.of((type << 5) | size), ...parts]);
  if (typeof value === 'string') return field(STRING, value.length, Buffer.from(value));
  if (typeof value === 'number')
    return field(UINT32, 4, Buffer.of(value >> 24, value >> 16, value >> 8, value));
  return field(MAP, Object.keys(value).length, ...Object.entries(value).flat().map(encode));
}

/** A MaxMind DB file that holds `records`, by CIDR range. The ranges must not overlap. */
export function makeMmdb(records, ipVersion = 6) {
  const nodes = [[]];
  let data = Buffer.alloc(0);
  for (const [range, record] of Object.entries(records)) {
    const [address, length] = ipaddr.parseCIDR(range);
    const digits = address.toByteArray().map((byte) => byte.toString(2).padStart(8, '0'));
    // An IPv6 tree keeps IPv4 below ::/96.
    const path =
      '0'.repeat(ipVersion === 6 && digits.length === 4 ? 96 : 0) + digits.join('').slice(0, length);
    let node = nodes[0];
    for (const bit of path.slice(0, -1)) node = nodes[(node[bit] ??= nodes.push([]) - 1)];
    node[path.at(-1)] = {offset: data.length};
    data = Buffer.concat([data, encode(record)]);
  }
  const tree = Buffer.alloc(nodes.length * 6 + 16);
  for (const [index, link] of nodes.flatMap(([left, right]) => [left, right]).entries())
    tree.writeUIntBE(
      typeof link === 'object' ? nodes.length + 16 + link.offset : (link ?? nodes.length),
      index * 3,
      3,
    );
  const metadata = {
    binary_format_major_version: 2,
    build_epoch: 1,
    ip_version: ipVersion,
    node_count: nodes.length,
    record_size: 24,
  };
  return Buffer.concat([tree, data, Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1'), encode(metadata)]);
}
