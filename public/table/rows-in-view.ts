import type {RefObject} from 'preact';
import {useLayoutEffect, useRef, useState} from 'preact/hooks';
import type {ListEntry} from '../../sdk/list/index.ts';
import {ROW_HEIGHT_PX} from './server-row.tsx';

const SPARE_ROWS = 6;
const MAX_ROWS_IN_VIEW = 80;

/**
 * The range of rows to draw as the window scrolls. While `listing` stays the same, a change of `servers` is a
 * live update, and the window moves with the rows that the visitor sees; a new listing starts from its top.
 */
export function useRowsInView(
  body: RefObject<HTMLElement>,
  servers: readonly ListEntry[],
  listing: string,
): [number, number] {
  const [, redraw] = useState('');
  const last = useRef({servers, listing, first: 0});
  const count = Math.min(MAX_ROWS_IN_VIEW, Math.ceil(innerHeight / ROW_HEIGHT_PX) + 1);
  const before = last.current;

  let shift = 0;
  if (before.first > 0 && listing !== before.listing) shift = -before.first - 2;
  else if (before.first > 0 && servers !== before.servers) {
    const unchanged = before.servers
      .slice(before.first + 1, before.first + count)
      .find((seen) => servers.includes(seen));
    if (unchanged) shift = servers.indexOf(unchanged) - before.servers.indexOf(unchanged);
  }
  // Read now: a list that got shorter may have pulled the window up by the time that it is drawn.
  const targetY = shift === 0 ? undefined : scrollY + shift * ROW_HEIGHT_PX;
  const first = Math.max(0, before.first + shift);
  last.current = {servers, listing, first};

  useLayoutEffect(() => {
    if (targetY !== undefined) scrollTo({top: targetY});
  });
  useLayoutEffect(() => {
    function measure(): void {
      const top = body.current?.getBoundingClientRect().top ?? 0;
      last.current.first = Math.max(0, Math.floor(-top / ROW_HEIGHT_PX));
      redraw(`${last.current.first} ${innerHeight}`);
    }
    const unmounted = new AbortController();
    for (const type of ['scroll', 'resize']) addEventListener(type, measure, {signal: unmounted.signal});
    return () => unmounted.abort();
  }, []);

  return [Math.max(0, first - SPARE_ROWS), first + count + SPARE_ROWS];
}
