import type {JSX} from 'preact';
import {FavouriteButton} from '../parts/favourite-button.tsx';
import {describeLastSeen} from '../parts/last-seen.ts';
import {ClippedText} from '../parts/server-text.tsx';
import type {Favourites} from '../state/preferences.ts';
import {useServerHistory} from '../state/server-history.ts';
import {isOfOtherGame, type PageSite} from '../state/site.ts';

interface Props {
  master: string;
  site: PageSite | undefined;
  favourites: Favourites;
  onOpen: (id: string) => void;
}

export function DownFavourites({ids, ...props}: Props & {ids: string[]}): JSX.Element {
  return (
    <section class="card down">
      <h2>Favourites that are down, or not in this list</h2>
      <ul>
        {ids.map((id) => (
          <DownFavourite key={id} id={id} {...props} />
        ))}
      </ul>
    </section>
  );
}

function DownFavourite({id, master, site, favourites, onOpen}: Props & {id: string}): JSX.Element {
  const answer = useServerHistory(master, id, false);
  const history = typeof answer === 'string' ? undefined : answer;
  const Name = history?.Entry.Name ?? favourites.nameOf(id) ?? `Server ${id}`;
  return (
    <li>
      <FavouriteButton server={{ID: id, Name}} favourites={favourites} />
      <button class="name" onClick={() => onOpen(id)}>
        <ClippedText text={Name} />
        <small>
          {history &&
            (isOfOtherGame(site, history.Entry) ? 'It belongs to another game.' : describeLastSeen(history))}
          {answer === 'unknown' && 'The master does not remember it.'}
        </small>
      </button>
    </li>
  );
}
