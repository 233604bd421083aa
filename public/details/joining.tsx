import type {JSX} from 'preact';
import {formatEndpoint} from '../../protocol/address.ts';
import {fillJoinUrl} from '../../protocol/join-link.ts';
import {addressesOf} from '../../protocol/list.ts';
import type {Site} from '../../protocol/published.ts';
import type {ListEntry} from '../../sdk/list/index.ts';
import {Snippet} from '../parts/copy-button.tsx';
import {Icon} from '../parts/icon.tsx';
import {PlayersBar, Status} from '../parts/server-cells.tsx';
import {Section} from './side-sheet.tsx';

/** The count of an offline server is hearsay, but its game port may be open even if its query port is not. */
export function Joining({server, site}: {server: ListEntry; site: Site | undefined}): JSX.Element {
  const link = site && fillJoinUrl(site.JoinUrl, server);
  const isOffline = server.SQPStatus === 'offline';
  return (
    <div class="joining">
      {!isOffline && <PlayersBar server={server} />}
      {link && (
        <a class={isOffline ? 'button' : 'button primary'} href={link}>
          <Icon name="play" />
          {isOffline ? 'Try anyway' : 'Join'}
        </a>
      )}
    </div>
  );
}

export function Addresses({server}: {server: ListEntry}): JSX.Element {
  const addresses = addressesOf(server);
  return (
    <Section heading={addresses.length > 1 ? 'Addresses' : 'Address'}>
      {addresses.map(({IP, Port, SQPStatus}) => {
        const address = formatEndpoint(IP, Port);
        return (
          <Snippet key={address} text={address} label={`Copy ${address}`}>
            {addresses.length > 1 && <Status server={{...server, SQPStatus}} />}
          </Snippet>
        );
      })}
    </Section>
  );
}
