import {PING, PONG} from '../../../protocol/ping.ts';
import {type Responder, type ResponderContext, SILENCE} from '../../host/responder.ts';

export function pingResponder({limits}: ResponderContext): Responder {
  return (datagram, peer) => {
    if (datagram.length !== PING.length || !datagram.equals(PING)) return undefined;
    return limits.allowsWithoutCookie(peer) ? [PONG] : SILENCE;
  };
}
