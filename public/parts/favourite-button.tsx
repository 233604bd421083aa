import type {JSX} from 'preact';
import type {Favourite, Favourites} from '../state/preferences.ts';
import {Icon} from './icon.tsx';
import {displayText} from './server-text.tsx';

export function FavouriteButton({
  server,
  favourites,
}: {
  server: Favourite;
  favourites: Favourites;
}): JSX.Element {
  return (
    <button
      class="icon-button favourite"
      aria-label={`Favourite: ${displayText(server.Name)}`}
      aria-pressed={favourites.ids.has(server.ID)}
      // A double click counts once, where it would otherwise undo itself.
      onClick={({detail}) => detail <= 1 && favourites.toggle(server)}
    >
      <Icon name="star" />
    </button>
  );
}
