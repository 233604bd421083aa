import type {JSX} from 'preact';
import {useMemo} from 'preact/hooks';
import type {ListEntry} from '../../sdk/list/index.ts';
import {FavouriteButton} from '../parts/favourite-button.tsx';
import {ClippedText} from '../parts/server-text.tsx';
import {AccessIcons} from '../parts/server-cells.tsx';
import type {Favourites} from '../state/preferences.ts';
import type {Column} from './columns.tsx';

export const ROW_HEIGHT_PX = 56;
const MAX_TAGS_SHOWN = 4;

interface Props {
  server: ListEntry;
  index: number;
  columns: Column[];
  href: string;
  favourites: Favourites | undefined;
}

export function ServerRow({server, index, columns, href, favourites}: Props): JSX.Element {
  const cells = useMemo(
    () => (
      <>
        <div role="cell" class="cell-name">
          {favourites && <FavouriteButton server={server} favourites={favourites} />}
          <div class="naming">
            <span class="line">
              <a href={href}>
                <ClippedText text={server.Name} />
              </a>
              {server.Room && (
                <small class="room">
                  <ClippedText text={server.Room} />
                </small>
              )}
              <AccessIcons server={server} />
            </span>
            {server.Tags && (
              <span class="line tags">
                {server.Tags.slice(0, MAX_TAGS_SHOWN).map((tag) => (
                  <ClippedText text={tag} />
                ))}
              </span>
            )}
          </div>
        </div>
        {columns.map(({name, cell}) => (
          <div key={name} role="cell" class={`cell-${name}`}>
            {cell(server)}
          </div>
        ))}
      </>
    ),
    [server, href, favourites, columns.map(({name}) => name).join()],
  );
  return (
    <div
      role="row"
      class={server.SQPStatus === 'offline' ? 'row dimmed' : 'row'}
      aria-rowindex={index + 2}
      data-id={server.ID}
      style={{top: `${index * ROW_HEIGHT_PX}px`, height: `${ROW_HEIGHT_PX}px`}}
    >
      {cells}
    </div>
  );
}
