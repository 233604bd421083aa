import {
  QUERY_PROTOCOLS,
  type QUERY_PROTOCOL_TABLE,
  type QueryProtocol,
} from '../../protocol/query-protocols.ts';
import type {Responder, ResponderContext} from '../host/responder.ts';
import type {Conversation} from '../query/conversation.ts';
import type {Answer, QueryOptions} from '../query/types.ts';
import {a2sResponder} from './a2s/answer.ts';
import {askA2s} from './a2s/ask.ts';
import {askBedrock} from './bedrock/ask.ts';
import {dqpResponder} from './dqp/answer.ts';
import {askDqp} from './dqp/ask.ts';
import {askMinecraft} from './minecraft/ask.ts';
import {pingResponder} from './ping/answer.ts';
import {askPing} from './ping/ask.ts';
import {askQuake3} from './quake3/ask.ts';
import {sqpResponder} from './sqp/answer.ts';
import {askSqp} from './sqp/ask.ts';
import {askTcp} from './tcp/ask.ts';

interface ProtocolCode {
  ask: (conversation: Conversation, options: QueryOptions) => Promise<Answer>;
  answer: (context: ResponderContext) => Responder;
}

/** What a protocol must provide, by its row in the table. */
type CodeFor<Row> = Row extends {transport: 'udp'; isHosted: true}
  ? ProtocolCode
  : Row extends {transport: 'none'}
    ? Record<string, never>
    : Pick<ProtocolCode, 'ask'>;

const code = {
  dqp: {ask: askDqp, answer: dqpResponder},
  a2s: {ask: askA2s, answer: a2sResponder},
  sqp: {ask: askSqp, answer: sqpResponder},
  quake3: {ask: askQuake3},
  minecraft: {ask: askMinecraft},
  bedrock: {ask: askBedrock},
  ping: {ask: askPing, answer: pingResponder},
  tcp: {ask: askTcp},
  none: {},
} satisfies {[Name in QueryProtocol]: CodeFor<(typeof QUERY_PROTOCOL_TABLE)[Name]>};

export const PROTOCOL_CODE: Record<QueryProtocol, Partial<ProtocolCode>> = code;

export const ASKED_PROTOCOLS = QUERY_PROTOCOLS.filter((name) => PROTOCOL_CODE[name].ask);
