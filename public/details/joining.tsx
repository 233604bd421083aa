import type {JSX} from 'preact';
import {formatEndpoint} from '../../protocol/address.ts';
import {addressesOf, describeAddress} from '../../protocol/list.ts';
import type {ListEntry} from '../../sdk/list/index.ts';
import {Snippet} from '../parts/copy-button.tsx';
import {Icon} from '../parts/icon.tsx';
import {PlayersBar, Status} from '../parts/server-cells.tsx';
import {joinLinkOn, type PageSite} from '../state/site.ts';
import {Section} from './side-sheet.tsx';

/** The count of an offline server is hearsay, but its game port may be open even if its query port is not. */
export function Joining({server, site}: {server: ListEntry; site: PageSite | undefined}): JSX.Element {
  const link = site && joinLinkOn(site, server);
  const isOffline = server.SQPStatus === 'offline';
  return (
    <div class="joining">
      {!isOffline && <PlayersBar server={server} />}
      {link && (
        <a class={isOffline ? 'button' : 'button primary'} href={link} rel="nofollow noreferrer">
          <Icon name="play" />
          {isOffline ? 'Try anyway' : 'Join'}
        </a>
      )}
    </div>
  );
}

export function Addresses({server}: {server: ListEntry}): JSX.Element {
  const addresses = addressesOf(server);
  const preferred = [server.JoinUrl, server.IP && server.Hostname && describeAddress(server)].flatMap(
    (text) => text ?? [],
  );
  return (
    <Section heading={preferred.length + addresses.length > 1 ? 'Addresses' : 'Address'}>
      {preferred.map((text) => (
        <Snippet key={text} text={text} label={`Copy ${text}`} />
      ))}
      {addresses.map(({IP, Port, SQPStatus}) => {
        const address = formatEndpoint(IP, Port);
        return (
          <Snippet key={address} text={address} label={`Copy ${address}`}>
            {addresses.length > 1 && <Status server={{...server, SQPStatus}} />}
          </Snippet>
        );
      })}
      {server.HideAddress && <p class="hint">The host keeps their IP address private.</p>}
    </Section>
  );
}
