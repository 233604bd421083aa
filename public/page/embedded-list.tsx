import type {JSX} from 'preact';
import {useMemo, useRef, useState} from 'preact/hooks';
import {filterServers, type ListEntry} from '../../sdk/list/index.ts';
import {countOf} from '../parts/format.ts';
import {ListNotice} from '../parts/list-notice.tsx';
import {totalsOf} from '../state/catalog.ts';
import {isConnecting, isOutdated, type LiveList, useLiveList} from '../state/live-list.ts';
import {serverFilterOf, type View, writeView} from '../state/view.ts';
import {ServerTable} from '../table/server-table.tsx';
import {idsInUse, steadyRows} from '../table/steady-rows.ts';

export function EmbeddedList({live, view, limit}: {live: LiveList; view: View; limit: number}): JSX.Element {
  const [order, setOrder] = useState(view.order);
  const [state, catalog] = useLiveList(live, order);
  const {list} = state;
  const body = useRef<HTMLDivElement>(null);
  const matching = useRef<readonly ListEntry[]>([]);
  matching.current = useMemo(() => {
    const servers = filterServers(catalog.sorted, serverFilterOf(view.filter));
    return steadyRows(matching.current, servers, idsInUse(body.current)).rows;
  }, [catalog.sorted, view, list]);
  const rows = matching.current;
  const {players, servers} = totalsOf(rows);

  return (
    <div class={isOutdated(state) ? 'card outdated' : 'card'}>
      {!list && isConnecting(state) && <p class="blank">Loading the list…</p>}
      {list && rows.length === 0 && <p class="blank">No servers right now.</p>}
      {list && rows.length > 0 && (
        <>
          <ServerTable
            {...{body, catalog, order}}
            servers={rows.slice(0, limit)}
            drawn={[0, limit]}
            pageUrl={`${list.master}/`}
            onSort={setOrder}
            onPointerMove={live.hold}
          />
          <p class="foot">
            {countOf(players, 'player')} on {countOf(servers, 'server')}
            <a href={`${list.master}/${writeView({filter: view.filter, order})}`}>See all</a>
          </p>
        </>
      )}
      <ListNotice {...state} />
    </div>
  );
}
