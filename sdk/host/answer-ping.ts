import {PING, PONG} from '../../protocol/ping.ts';
import {type Responder, type ResponderContext, SILENCE} from './responder.ts';

export function pingResponder({gate}: ResponderContext): Responder {
  return (datagram, peer) => {
    if (datagram.length !== PING.length || !datagram.equals(PING)) return undefined;
    return gate.admitsUnproven(peer) ? [PONG] : SILENCE;
  };
}
