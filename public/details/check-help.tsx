import type {JSX} from 'preact';
import {formatEndpoint, isIPv6} from '../../protocol/address.ts';
import {addressesOf} from '../../protocol/list.ts';
import {transportOf} from '../../protocol/query-protocols.ts';
import type {ListEntry} from '../../sdk/list/index.ts';
import {Icon} from '../parts/icon.tsx';
import {ServerText} from '../parts/server-text.tsx';

/** Tells a host why the master cannot reach their server, or one of its addresses, and what to try. */
export function CheckHelp({server, isGone}: {server: ListEntry; isGone?: boolean}): JSX.Element | null {
  const {QueryProtocol, SQPStatus} = server;
  // A second address that is still being checked is no cause for concern once the first has answered.
  const silent = addressesOf(server).filter(
    (address) => SQPStatus !== 'online' || address.SQPStatus === 'offline',
  );
  if ((SQPStatus === 'online' && silent.length === 0) || transportOf(QueryProtocol) === 'none') return null;
  const endpoints =
    silent.map(({IP, SQPPort}) => formatEndpoint(IP, SQPPort)).join(' and ') || 'its hidden address';
  const queries = `${QueryProtocol} queries to ${endpoints} (${transportOf(QueryProtocol).toUpperCase()})`;
  const family = silent[0] && (silent.some(({IP}) => isIPv6(IP)) ? 'IPv6' : 'IPv4');
  const findings = {
    pending: `The master has not had an answer to its first ${queries} yet.`,
    offline: `The master's ${queries} go unanswered.`,
    online: `The master's ${queries} go unanswered, so players may not get in over that ${family} address.`,
  };

  return (
    <div class="notice">
      <Icon name="warning" />
      <div>
        <ServerText text={isGone ? `The master's ${queries} went unanswered.` : findings[SQPStatus]} /> If
        this is your server, check that:
        <ul>
          <li>it is running, and listens for queries on that port{family && ` over ${family}`};</li>
          <li>the port is open in the firewall, and forwarded by the router;</li>
          <li>
            its heartbeat's <code>QueryProtocol</code> names a protocol that it answers, or else{' '}
            <code>none</code>.
          </li>
        </ul>
      </div>
    </div>
  );
}
