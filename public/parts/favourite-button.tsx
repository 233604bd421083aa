import type {JSX} from 'preact';
import type {ListEntry} from '../../sdk/list/index.ts';
import type {Favourites} from '../state/preferences.ts';
import {Icon} from './icon.tsx';

export function FavouriteButton({
  server,
  favourites,
}: {
  server: ListEntry;
  favourites: Favourites;
}): JSX.Element {
  return (
    <button
      class="icon-button favourite"
      aria-label={`Favourite: ${server.Name}`}
      aria-pressed={favourites.ids.has(server.ID)}
      onClick={() => favourites.toggle(server.ID)}
    >
      <Icon name="star" />
    </button>
  );
}
