import type {JSX} from 'preact';
import {useMemo, useRef} from 'preact/hooks';
import {filterServers} from '../../sdk/list/index.ts';
import {countOf, formatNumber} from '../parts/format.ts';
import type {Catalog} from '../state/catalog.ts';
import type {Favourites} from '../state/preferences.ts';
import {countFilters, serverFilterOf, type View, writeView} from '../state/view.ts';
import {useRowsInView} from '../table/rows-in-view.ts';
import {ServerTable} from '../table/server-table.tsx';
import {Toolbar} from './toolbar.tsx';

interface Props {
  catalog: Catalog;
  view: View;
  favourites: Favourites;
  onChange: (change: Partial<View>) => void;
  onPointerMove: () => void;
}

export function Listing({
  catalog,
  view: {filter, order},
  favourites,
  onChange,
  onPointerMove,
}: Props): JSX.Element {
  const {sorted} = catalog;
  const listing = writeView({filter, order});
  const servers = useMemo(() => {
    const matching = filterServers(sorted, serverFilterOf(filter));
    return filter.favourites ? matching.filter(({ID}) => favourites.ids.has(ID)) : matching;
  }, [sorted, listing, favourites]);
  const body = useRef<HTMLDivElement>(null);
  const drawn = useRowsInView(body, servers, listing);

  const total = countOf(sorted.length, 'server');
  const summary = countFilters(filter) > 0 ? `${formatNumber(servers.length)} of ${total}` : total;
  // Screen readers announce the count after the visitor changes a filter, but not after each live update.
  const announcement = useMemo(() => summary, [listing]);

  return (
    <section class="listing" aria-label="Server list">
      <Toolbar filter={filter} catalog={catalog} onChange={(changed) => onChange({filter: changed})} />
      <p class="summary">{summary}</p>
      <p class="screen-reader-only" role="status">
        {announcement}
      </p>
      <div class="card">
        <ServerTable
          {...{servers, drawn, body, catalog, order, favourites, onPointerMove}}
          pageUrl=""
          onSort={(changed) => onChange({order: changed})}
          onOpen={(server) => onChange({server})}
        />
        {servers.length === 0 && (
          <div class="blank">
            <h2>No server matches</h2>
            {filter.favourites && <p>The star beside a server's name makes it a favourite.</p>}
            <button class="button" onClick={() => onChange({filter: {}})}>
              Show all servers
            </button>
          </div>
        )}
      </div>
    </section>
  );
}
