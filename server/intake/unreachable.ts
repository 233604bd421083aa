import {formatEndpoint, isIPv6} from '../../protocol/address.ts';
import {transportOf} from '../../protocol/query-protocols.ts';
import type {Warning} from '../../protocol/reply.ts';
import type {Listing} from '../model/server.ts';

/** Most HTTP clients prefer IPv6 without being asked, while many games listen only on IPv4. */
const IPV4_HINT =
  " The post came over IPv6. If the game listens only on IPv4, post over IPv4: curl -4, or the SDK's address 0.0.0.0.";

/** Tells the host of an offline server what the checker tried, and what to look at. */
export function unreachable({IP = '', SQPPort = 0, QueryProtocol, Hostname}: Listing): Warning {
  const transport = transportOf(QueryProtocol).toUpperCase();
  return {
    code: 'sqp_unreachable',
    message:
      `The server is listed as offline: ${formatEndpoint(IP, SQPPort)} does not answer ${QueryProtocol} over ${transport}. ` +
      `Check that the game answers ${QueryProtocol} on that port, that SQPPort and QueryProtocol are right, ` +
      `and that the firewall and any router pass ${transport} port ${SQPPort}.${isIPv6(IP) && !Hostname ? IPV4_HINT : ''}`,
  };
}
