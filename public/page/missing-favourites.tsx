import type {JSX} from 'preact';
import {FavouriteButton} from '../parts/favourite-button.tsx';
import {ClippedText} from '../parts/server-text.tsx';
import type {Favourites} from '../state/preferences.ts';

interface Props {
  ids: string[];
  favourites: Favourites;
  onOpen: (id: string) => void;
}

export function MissingFavourites({ids, favourites, onOpen}: Props): JSX.Element {
  return (
    <section class="card missing">
      <h2>Favourites that are not in this list</h2>
      <ul>
        {ids.map((ID) => {
          const Name = favourites.nameOf(ID) ?? `Server ${ID}`;
          return (
            <li key={ID}>
              <FavouriteButton server={{ID, Name}} favourites={favourites} />
              <button class="name" onClick={() => onOpen(ID)}>
                <ClippedText text={Name} />
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
