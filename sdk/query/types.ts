import type {A2sInfo} from '../../protocol/a2s/types.ts';
import type {DqpBody, SectionName} from '../../protocol/dqp/body.ts';
import type {QueryProtocol} from '../../protocol/query-protocols.ts';
import type {PlayerInfo, ServerInfo} from '../../protocol/server-info.ts';
import type {SqpRecord} from '../../protocol/sqp/types.ts';

export interface QueryTarget {
  /** An IP address or a host name. */
  host: string;
  /** The query port: a list entry's `SQPPort`. */
  port: number;
  /** Minecraft: the name to ask for, since a proxy chooses its server by that. Default: `host`. */
  hostname?: string;
}

export interface QueryOptions {
  protocol: QueryProtocol;
  /** How long one attempt may take, from its first datagram. Default: 2,000. */
  timeoutMs?: number;
  /** Default: 2. */
  attempts?: number;
  signal?: AbortSignal;
  /** Also ask who is playing. */
  players?: boolean;
  /** Also ask for the server's settings. */
  rules?: boolean;
  /** A2S, SQP and Quake 3: the encoding of the server's texts, as `TextDecoder` names it. Default: UTF-8. */
  encoding?: string;
  /** SQP: also ask for these chunks. */
  teams?: boolean;
  metrics?: boolean;
  /** DQP: further sections to ask for. */
  sections?: readonly SectionName[];
  /** DQP: this server's last result. If nothing has changed, the server says only that. */
  previous?: QueryResult;
  /** DQP: accept only a reply that is signed with this. */
  secret?: string;
  /** DQP: how far a signature's time may be from ours. Default: 300. */
  maxSignatureAgeSeconds?: number;
}

export interface QueryResult {
  protocol: QueryProtocol;
  /** The address that answered. */
  ip: string;
  /** The quickest single round trip of the exchange. */
  rttMs: number;
  info: ServerInfo;
  /** Present when asked for and answered. */
  players?: PlayerInfo[];
  /** Present when asked for and answered. */
  rules?: Record<string, string>;
  /** What was asked for and is missing or incomplete. */
  warnings?: string[];
  /** The info reply as it was on the wire. */
  a2s?: A2sInfo;
  /** The whole body. When it is `unchanged`, its sections are those of `previous`. */
  dqp?: DqpBody & {requested: string[]};
  sqp?: {players?: SqpRecord[]; teams?: SqpRecord[]; metrics?: number[]};
  /** The values of the `infoResponse`, with their keys in lower case. */
  quake3?: Record<string, string>;
}

/** A result before the client adds what it measured. */
export type Answer = Omit<QueryResult, 'protocol' | 'ip' | 'rttMs' | 'warnings'>;

export type QueryErrorCode =
  /** The server stayed silent. */
  | 'timeout'
  /** The server answered with something that its protocol does not allow, or with too much. */
  | 'bad_reply'
  /** The server answered with a DQP error. */
  | 'refused'
  /** The server refused or dropped a TCP connection. */
  | 'no_connection'
  | 'bad_signature'
  | 'unknown_host'
  /** This machine has no route to the address, or may not send there. */
  | 'unreachable'
  /** Our own socket failed, which says nothing about the server. */
  | 'socket_error'
  | 'invalid_option'
  | 'aborted'
  | 'closed';
