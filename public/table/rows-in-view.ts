import type {RefObject} from 'preact';
import {useLayoutEffect, useMemo, useRef, useState} from 'preact/hooks';
import type {ListEntry, ListResult} from '../../sdk/list/index.ts';
import {savedScrollY} from '../state/url-view.ts';
import {ROW_HEIGHT_PX} from './server-row.tsx';
import {idsInUse, steadyRows} from './steady-rows.ts';

const SPARE_ROWS = 6;
const MAX_ROWS_IN_VIEW = 80;

interface Shown {
  servers: readonly ListEntry[];
  /** The filter and the order. While they stay the same, any change of `servers` is a live update. */
  query: string;
  /** The result of the latest poll. With each new one, a row that is no longer held takes its true place. */
  list: ListResult;
  openedId: string | undefined;
}

/**
 * Gives the rows, and the range of them to draw as the window scrolls. After a live update the window follows
 * the rows that the visitor sees. A new query starts from its top, or from where the visitor last left it.
 */
export function useRowsInView(
  body: RefObject<HTMLElement>,
  {servers, query, list, openedId}: Shown,
): {rows: readonly ListEntry[]; drawn: [number, number]} {
  const [, redraw] = useState('');
  const last = useRef<{rows: readonly ListEntry[]; query?: string; first: number}>({rows: [], first: 0});
  const count = Math.min(MAX_ROWS_IN_VIEW, Math.ceil(innerHeight / ROW_HEIGHT_PX) + 1);

  // The position is read before drawing, since a list that gets shorter pulls the window up.
  const update = useMemo(() => {
    const {rows: before, first} = last.current;
    if (query !== last.current.query) {
      last.current = {rows: servers, query, first: 0};
      return {isNewQuery: true, targetY: first > 0 ? scrollY - (first + 2) * ROW_HEIGHT_PX : undefined};
    }
    const inView = first > 0 ? before.slice(first, first + count) : [];
    const {rows, shift} = steadyRows(before, servers, idsInUse(body.current).concat(openedId ?? []), inView);
    last.current = {rows, query, first: Math.max(0, first + shift)};
    return {targetY: shift === 0 ? undefined : scrollY + shift * ROW_HEIGHT_PX};
  }, [servers, query, list]);

  function measure(): void {
    const top = body.current?.getBoundingClientRect().top ?? 0;
    last.current.first = Math.max(0, Math.floor(-top / ROW_HEIGHT_PX));
    redraw(`${last.current.first} ${innerHeight}`);
  }
  useLayoutEffect(() => {
    const top = (update.isNewQuery ? savedScrollY() : undefined) ?? update.targetY;
    if (top === undefined) return;
    scrollTo({top});
    measure();
  }, [update]);
  useLayoutEffect(() => {
    const unmounted = new AbortController();
    for (const type of ['scroll', 'resize']) addEventListener(type, measure, unmounted);
    return () => unmounted.abort();
  }, []);

  const {rows, first} = last.current;
  return {rows, drawn: [Math.max(0, first - SPARE_ROWS), first + count + SPARE_ROWS]};
}
