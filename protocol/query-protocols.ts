// Browsers load this file, so the code that speaks each protocol is in sdk/protocols/. The compiler
// requires that code for every row here.

interface QueryProtocolRow {
  /** A server whose protocol has the transport `none` is never asked. */
  transport: 'udp' | 'tcp' | 'none';
  /** The query port of a server that states none. Without this, it is the game's port. */
  defaultPort?: number;
}

/** In order from the protocol that says most about a server to the one that says least. */
export const QUERY_PROTOCOL_TABLE = {
  dqp: {transport: 'udp'},
  a2s: {transport: 'udp'},
  sqp: {transport: 'udp'},
  quake3: {transport: 'udp'},
  minecraft: {transport: 'tcp'},
  bedrock: {transport: 'udp'},
  ping: {transport: 'udp', defaultPort: 7980},
  tcp: {transport: 'tcp'},
  none: {transport: 'none'},
} as const satisfies Record<string, QueryProtocolRow>;

export type QueryProtocol = keyof typeof QUERY_PROTOCOL_TABLE;
export const QUERY_PROTOCOLS = Object.keys(QUERY_PROTOCOL_TABLE) as readonly QueryProtocol[];

const rows: Record<QueryProtocol, QueryProtocolRow> = QUERY_PROTOCOL_TABLE;

export function isQueryProtocol(name: unknown): name is QueryProtocol {
  return QUERY_PROTOCOLS.includes(name as QueryProtocol);
}

/** A protocol that this release does not know cannot be asked, so its transport is `none` too. */
export function transportOf(protocol: string): QueryProtocolRow['transport'] {
  return isQueryProtocol(protocol) ? rows[protocol].transport : 'none';
}

export function defaultQueryPort(protocol: QueryProtocol, gamePort: number): number {
  return rows[protocol].defaultPort ?? gamePort;
}
