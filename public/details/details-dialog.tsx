import type {JSX} from 'preact';
import {useRef} from 'preact/hooks';
import type {ListClient, ListEntry} from '../../sdk/list/index.ts';
import {CopyButton} from '../parts/copy-button.tsx';
import {FavouriteButton} from '../parts/favourite-button.tsx';
import {ListNotice} from '../parts/list-notice.tsx';
import {isOutdated, type ListState} from '../state/live-list.ts';
import type {Favourites} from '../state/preferences.ts';
import type {PageSite} from '../state/site.ts';
import {writeView} from '../state/view.ts';
import {CheckHelp} from './check-help.tsx';
import {Badges, ServerDetails} from './server-details.tsx';
import {SideSheet} from './side-sheet.tsx';

interface Props {
  id: string;
  /** Missing when the server is not in the list. */
  listed: ListEntry | undefined;
  state: ListState;
  client: ListClient;
  site: PageSite | undefined;
  favourites: Favourites;
  onClose: () => void;
}

export function DetailsDialog({id, listed, state, client, site, favourites, onClose}: Props): JSX.Element {
  // The details stay open when their server leaves the list, since someone may be reading them.
  const lastListed = useRef(listed);
  const server = (lastListed.current = listed ?? lastListed.current);
  const name = server?.Name ?? favourites.nameOf(id);
  const isGone = !listed && state.condition === 'live';
  const link = new URL(writeView({server: id}), location.href).href;

  return (
    <SideSheet
      title={name ?? (isGone ? 'Server not listed' : 'Server')}
      onClose={onClose}
      buttons={
        name !== undefined && (
          <>
            <FavouriteButton server={{ID: id, Name: name}} favourites={favourites} />
            <CopyButton icon="link" label="Copy link" text={link} />
          </>
        )
      }
      summary={
        <>
          <div role="status">
            {listed ? (
              <Badges server={listed} isOutdated={isOutdated(state)} />
            ) : (
              <p class={isGone ? 'status offline' : 'status pending'}>
                {isGone
                  ? 'Gone. This server is not in the list right now.'
                  : 'Unknown. The current list has not arrived.'}
              </p>
            )}
          </div>
          <ListNotice {...state} />
        </>
      }
    >
      {server && <CheckHelp server={server} />}
      {server && <ServerDetails {...{server, client, site}} isListed={listed !== undefined} />}
    </SideSheet>
  );
}
