import type {JSX, RefObject} from 'preact';
import {useLayoutEffect, useRef, useState} from 'preact/hooks';
import type {ListEntry} from '../../sdk/list/index.ts';
import type {Catalog} from '../state/catalog.ts';
import type {Favourites} from '../state/preferences.ts';
import {type Order, writeView} from '../state/view.ts';
import {columnsFor} from './columns.tsx';
import {useKeptFocus} from './keep-focus.ts';
import {ROW_HEIGHT_PX, ServerRow} from './server-row.tsx';
import {TableHead} from './table-head.tsx';

const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

interface Props {
  servers: readonly ListEntry[];
  /** The rows from the first index up to the second are drawn. */
  drawn: [number, number];
  body: RefObject<HTMLDivElement>;
  catalog: Catalog;
  order: Order;
  /** The page that a row links to; empty for this one. */
  pageUrl: string;
  favourites?: Favourites;
  onSort: (order: Order) => void;
  onPointerMove: () => void;
  /** The server whose details are open. */
  openedId?: string;
  /** If given, a click on a row calls this instead of following the row's link. */
  onOpen?: (id: string) => void;
}

export function ServerTable(props: Props): JSX.Element {
  const {servers, drawn, body, catalog, order, pageUrl, favourites, openedId, onSort, onPointerMove, onOpen} =
    props;
  const columns = columnsFor(catalog);
  // The row that was last focused or pressed is drawn even when out of view, since it may hold the focus or a selection.
  const [activeId, setActiveId] = useState<string>();
  const activeIndex = activeId ? servers.findIndex(({ID}) => ID === activeId) : -1;
  const lastActiveIndex = useRef(-1);
  if (activeIndex >= 0) lastActiveIndex.current = activeIndex;
  const idToFocus = useRef<string>();
  useKeptFocus(body);
  useLayoutEffect(() => {
    const link =
      idToFocus.current && body.current?.querySelector<HTMLElement>(`[data-id="${idToFocus.current}"] a`);
    idToFocus.current = undefined;
    if (!link) return;
    link.focus({preventScroll: true});
    rowOf(link)?.scrollIntoView({block: 'nearest'});
  });
  // The dialog cannot give the focus back to a row that left while it was open.
  useLayoutEffect(() => {
    if (!openedId && activeId && activeIndex < 0 && document.activeElement === document.body)
      focusRow(lastActiveIndex.current);
  }, [openedId]);

  const [from, to] = drawn;
  const rows = servers.slice(from, to).map((server, offset) => ({server, index: from + offset}));
  const active = servers[activeIndex];
  if (active && activeIndex < from) rows.unshift({server: active, index: activeIndex});
  if (active && activeIndex >= to) rows.push({server: active, index: activeIndex});

  function focusRow(index: number): void {
    const id = servers[Math.max(0, Math.min(servers.length - 1, index))]?.ID;
    if (id === activeId) return;
    idToFocus.current = id;
    setActiveId(id);
  }

  function activate({target}: Event): void {
    // The body itself gets the focus when the focused row leaves, and hands it to the row that took its place.
    if (target === body.current) focusRow(lastActiveIndex.current);
    else setActiveId(rowOf(target)?.dataset.id);
  }

  function moveFocus(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    focusRow(activeIndex + step);
  }

  function open(event: MouseEvent): void {
    const {target} = event;
    const row = rowOf(target);
    if (!row?.dataset.id || !(target instanceof Element) || target.closest('button')) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!target.closest('a')) {
      if (getSelection()?.type !== 'Range') row.querySelector('a')?.click();
    } else if (onOpen) {
      event.preventDefault();
      // The dialog gives the focus back to where it found it.
      row.querySelector('a')?.focus({preventScroll: true});
      onOpen(row.dataset.id);
    }
  }

  return (
    <div
      role="table"
      class={favourites ? 'table starred' : 'table'}
      aria-label="Servers"
      aria-rowcount={servers.length + 1}
    >
      <TableHead columns={columns} order={order} onSort={onSort} />
      <div
        role="rowgroup"
        class="table-body"
        ref={body}
        style={{height: `${servers.length * ROW_HEIGHT_PX}px`}}
        onFocusIn={activate}
        onPointerDown={activate}
        onPointerMove={onPointerMove}
        onKeyDown={moveFocus}
        onClick={open}
      >
        {rows.map(({server, index}) => (
          <ServerRow
            key={server.ID}
            href={pageUrl + writeView({server: server.ID})}
            {...{server, index, columns, favourites}}
          />
        ))}
      </div>
    </div>
  );
}

function rowOf(target: EventTarget | null): HTMLElement | null {
  return target instanceof Element ? target.closest('[data-id]') : null;
}
