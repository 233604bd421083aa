import type {JSX} from 'preact';
import {useMemo, useRef} from 'preact/hooks';
import {filterServers, type ListResult} from '../../sdk/list/index.ts';
import {countOf, formatNumber} from '../parts/format.ts';
import type {Catalog} from '../state/catalog.ts';
import type {Favourites} from '../state/preferences.ts';
import type {PageSite} from '../state/site.ts';
import type {ChangeView} from '../state/url-view.ts';
import {countFilters, serverFilterOf, type View, writeView} from '../state/view.ts';
import {useRowsInView} from '../table/rows-in-view.ts';
import {ServerTable} from '../table/server-table.tsx';
import {DownFavourites} from './down-favourites.tsx';
import {Toolbar} from './toolbar.tsx';

interface Props {
  list: ListResult;
  catalog: Catalog;
  view: View;
  site: PageSite | undefined;
  favourites: Favourites;
  onChange: ChangeView;
  onPointerMove: () => void;
}

export function Listing(props: Props): JSX.Element {
  const {list, catalog, view, site, favourites, onChange, onPointerMove} = props;
  const {filter, order, server: openedId} = view;
  const {sorted} = catalog;
  const query = writeView({filter, order});
  // A server that loses its star stays until the visitor moves on, so that a second click can undo it.
  const starredIds = useMemo(() => new Set<string>(), [query]);
  for (const id of favourites.ids) starredIds.add(id);
  const [servers, downIds] = useMemo(() => {
    if (!filter.favourites) return [filterServers(sorted, serverFilterOf(filter)), []];
    const up = sorted.filter(({ID, SQPStatus}) => starredIds.has(ID) && SQPStatus !== 'offline');
    const down = [...starredIds].filter((id) => !up.some(({ID}) => ID === id));
    return [filterServers(up, serverFilterOf(filter)), down];
  }, [sorted, query, starredIds.size]);
  const body = useRef<HTMLDivElement>(null);
  const {rows, drawn} = useRowsInView(body, {servers, query, list, openedId});

  const total = countOf(sorted.length, 'server');
  const summary = countFilters(filter) > 0 ? `${formatNumber(servers.length)} of ${total}` : total;
  // Screen readers announce the count after the visitor changes a filter, but not after each live update.
  const announcement = useMemo(() => summary, [query]);
  const onOpen = (server: string): void => onChange({server});

  return (
    <section class="listing" aria-label="Server list">
      <Toolbar
        filter={filter}
        catalog={catalog}
        onChange={(changed, typedIn) => onChange({filter: changed}, typedIn)}
      />
      <p class="summary">{summary}</p>
      <p class="screen-reader-only" role="status">
        {announcement}
      </p>
      <div class="card">
        <ServerTable
          {...{drawn, body, catalog, order, favourites, openedId, onOpen, onPointerMove}}
          servers={rows}
          pageUrl=""
          onSort={(changed) => onChange({order: changed})}
        />
        {servers.length === 0 && (
          <div class="blank">
            <h2>No server matches</h2>
            {sorted.length === 0 && <p>No server is listed at the moment. They appear here as they start.</p>}
            {filter.favourites && starredIds.size === 0 && (
              <p>The star beside a server's name makes it a favourite.</p>
            )}
            <button class="button" onClick={() => onChange({filter: {}})}>
              Show all servers
            </button>
          </div>
        )}
      </div>
      {downIds.length > 0 && (
        <DownFavourites ids={downIds} master={list.master} {...{site, favourites, onOpen}} />
      )}
    </section>
  );
}
