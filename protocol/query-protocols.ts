// Browsers load this file, so the code that speaks each protocol is in sdk/protocols/. The compiler
// requires that code for every row here.

interface QueryProtocolRow {
  /** A server whose protocol has the transport `none` is never asked. */
  transport: 'udp' | 'tcp' | 'none';
  /** The query port of a server that states none. Without this, it is the game's port. */
  defaultPort?: number;
  /** Whether a `QueryHost` answers it. A host listens only on UDP. */
  isHosted?: true;
}

/** In order from the protocol that says most about a server to the one that says least. */
export const QUERY_PROTOCOL_TABLE = {
  dqp: {transport: 'udp', isHosted: true},
  a2s: {transport: 'udp', isHosted: true},
  sqp: {transport: 'udp', isHosted: true},
  quake3: {transport: 'udp'},
  minecraft: {transport: 'tcp'},
  bedrock: {transport: 'udp'},
  ping: {transport: 'udp', defaultPort: 7980, isHosted: true},
  tcp: {transport: 'tcp'},
  none: {transport: 'none'},
} as const satisfies Record<string, QueryProtocolRow>;

export type QueryProtocol = keyof typeof QUERY_PROTOCOL_TABLE;
export const QUERY_PROTOCOLS = Object.keys(QUERY_PROTOCOL_TABLE) as readonly QueryProtocol[];

const rows: Record<QueryProtocol, QueryProtocolRow> = QUERY_PROTOCOL_TABLE;

export type HostedProtocol = {
  [Name in QueryProtocol]: (typeof QUERY_PROTOCOL_TABLE)[Name] extends {isHosted: true} ? Name : never;
}[QueryProtocol];
export const HOSTED_PROTOCOLS = QUERY_PROTOCOLS.filter((name) => rows[name].isHosted) as HostedProtocol[];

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
