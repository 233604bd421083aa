import type {JSX} from 'preact';
import {useMemo, useRef, useState} from 'preact/hooks';
import {filterServers} from '../../sdk/list/index.ts';
import {ListNotice} from '../parts/list-notice.tsx';
import {countOf} from '../parts/format.ts';
import {type LiveList, useLiveList} from '../state/live-list.ts';
import {serverFilterOf, type View, writeView} from '../state/view.ts';
import {ServerTable} from '../table/server-table.tsx';

export function EmbeddedList({live, view, limit}: {live: LiveList; view: View; limit: number}): JSX.Element {
  const [order, setOrder] = useState(view.order);
  const {list, condition, catalog} = useLiveList(live, order);
  const matching = useMemo(
    () => filterServers(catalog.sorted, serverFilterOf(view.filter)),
    [catalog.sorted, view],
  );
  const body = useRef<HTMLDivElement>(null);
  const players = matching.reduce(
    (sum, {Players = 0, SQPStatus}) => sum + (SQPStatus === 'offline' ? 0 : Players),
    0,
  );

  return (
    <>
      <ListNotice list={list} condition={condition} />
      {condition === 'loading' && <p class="blank">Loading the list…</p>}
      {list && matching.length === 0 && <p class="blank">No servers right now.</p>}
      {list && matching.length > 0 && (
        <>
          <ServerTable
            {...{body, catalog, order}}
            servers={matching.slice(0, limit)}
            drawn={[0, limit]}
            pageUrl={`${list.master}/`}
            onSort={setOrder}
            onPointerMove={live.hold}
          />
          <p class="foot">
            {countOf(players, 'player')} on {countOf(matching.length, 'server')}
            <a href={`${list.master}/${writeView({filter: view.filter, order})}`}>See all</a>
          </p>
        </>
      )}
    </>
  );
}
