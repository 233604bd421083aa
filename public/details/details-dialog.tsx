import type {JSX} from 'preact';
import {useRef} from 'preact/hooks';
import type {ListClient, ListEntry} from '../../sdk/list/index.ts';
import {CopyButton} from '../parts/copy-button.tsx';
import {FavouriteButton} from '../parts/favourite-button.tsx';
import {describeLastSeen} from '../parts/last-seen.ts';
import {ListNotice} from '../parts/list-notice.tsx';
import {isOutdated, type ListState} from '../state/live-list.ts';
import type {Favourites} from '../state/preferences.ts';
import {useServerHistory} from '../state/server-history.ts';
import {isOfOtherGame, type PageSite, PATH_TO_ROOT} from '../state/site.ts';
import {writeView} from '../state/view.ts';
import {CheckHelp} from './check-help.tsx';
import {BadgeSnippets, History} from './history.tsx';
import {StatusLine, ServerDetails} from './server-details.tsx';
import {SideSheet} from './side-sheet.tsx';

interface Props {
  id: string;
  master: string;
  /** Missing when the server is not in the list. */
  listed: ListEntry | undefined;
  state: ListState;
  client: ListClient;
  site: PageSite | undefined;
  favourites: Favourites;
  onClose: () => void;
}

export function DetailsDialog(props: Props): JSX.Element {
  const {id, master, listed, state, client, site, favourites, onClose} = props;
  const answer = useServerHistory(master, id, listed !== undefined);
  const history = typeof answer === 'string' ? undefined : answer;
  // The details stay open when their server leaves the list, since someone may be reading them.
  const lastListed = useRef(listed);
  lastListed.current = listed ?? lastListed.current;
  const server = lastListed.current ?? history?.Entry;
  const name = server?.Name ?? favourites.nameOf(id);
  const isElsewhere = !listed && history !== undefined && isOfOtherGame(site, history.Entry);
  const isGone = !listed && !isElsewhere && state.condition === 'live';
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
              <StatusLine server={listed} isOutdated={isOutdated(state)} />
            ) : isElsewhere ? (
              <p>
                This server belongs to another game.{' '}
                <a href={PATH_TO_ROOT + writeView({server: id})}>See it among all games</a>
              </p>
            ) : (
              <p class={isGone ? 'status offline' : 'status pending'}>
                {isGone
                  ? 'Gone. This server is not in the list right now.'
                  : 'Unknown. The current list has not arrived.'}
              </p>
            )}
          </div>
          {history && (isGone || listed?.SQPStatus === 'offline') && (
            <p class="hint">{describeLastSeen(history)}</p>
          )}
          <ListNotice {...state} />
        </>
      }
    >
      {server && <CheckHelp server={server} isGone={isGone} />}
      {server && (
        <ServerDetails {...{server, client, site}} isListed={listed !== undefined}>
          <History answer={answer} />
        </ServerDetails>
      )}
      {listed && history && <BadgeSnippets id={id} />}
    </SideSheet>
  );
}
