import type {JSX} from 'preact';
import {useLayoutEffect, useRef} from 'preact/hooks';
import type {ListClient, ListEntry} from '../../sdk/list/index.ts';
import {CopyButton} from '../parts/copy-button.tsx';
import {FavouriteButton} from '../parts/favourite-button.tsx';
import {ServerText} from '../parts/server-text.tsx';
import {Icon} from '../parts/icon.tsx';
import type {Favourites} from '../state/preferences.ts';
import {writeView} from '../state/view.ts';
import {ServerDetails} from './server-details.tsx';

interface Props {
  /** Missing when the server is not in the list. */
  server: ListEntry | undefined;
  client: ListClient;
  joinUrl: string;
  favourites: Favourites;
  onClose: () => void;
}

export function DetailsDialog({server: listed, client, joinUrl, favourites, onClose}: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  // The details stay open when their server leaves the list, since someone may be reading them.
  const lastListed = useRef(listed);
  const server = (lastListed.current = listed ?? lastListed.current);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      class="details"
      aria-labelledby="details-title"
      onCancel={onClose}
      onPointerDown={({target}) => target === dialog.current && onClose()}
    >
      <div class="sheet">
        <header>
          <h2 id="details-title" tabIndex={-1} autofocus>
            <ServerText text={server?.Name ?? 'Server not listed'} />
          </h2>
          {server && <FavouriteButton server={server} favourites={favourites} />}
          {server && (
            <CopyButton
              icon="link"
              label="Copy link"
              text={new URL(writeView({server: server.ID}), location.href).href}
            />
          )}
          <button class="icon-button" aria-label="Close" title="Close" onClick={onClose}>
            <Icon name="close" />
          </button>
        </header>
        {!listed && (
          <p class="notice" role="status">
            <Icon name="warning" />
            This server is not in the list right now. It may have shut down or moved.
          </p>
        )}
        {server && <ServerDetails server={server} client={client} joinUrl={joinUrl} />}
      </div>
    </dialog>
  );
}
