import type {Endpoint} from '../../protocol/address.ts';
import type {DqpRequest} from '../../protocol/dqp/body.ts';
import type {ReplyBody} from '../protocols/dqp/bodies.ts';
import type {RequestLimits} from './request-limits.ts';
import type {PublicStatus} from './public-status.ts';

/** Returns the replies to a datagram, which may be an empty list, or undefined if it is another protocol's. */
export type Responder = (datagram: Buffer, peer: Endpoint) => readonly Buffer[] | undefined;

export interface ResponderContext {
  limits: RequestLimits;
  publicStatus: () => PublicStatus;
  /** DQP's UDP and WebSocket transports share their replies, so that both give the same revision. */
  dqpBody: (request: DqpRequest) => ReplyBody;
}

export const SILENCE: readonly Buffer[] = [];
