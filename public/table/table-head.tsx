import type {JSX} from 'preact';
import {Icon} from '../parts/icon.tsx';
import type {Order} from '../state/view.ts';
import type {Column} from './columns.tsx';

interface Props {
  columns: Column[];
  order: Order;
  onSort: (order: Order) => void;
}

export function TableHead({columns, order, onSort}: Props): JSX.Element {
  // Players go from many to few unless reversed; everything else from low to high.
  const direction = order.reverse === (order.by === 'players') ? 'ascending' : 'descending';
  return (
    <div role="rowgroup" class="table-head">
      <div role="row" class="row" aria-rowindex={1}>
        {[{name: 'name', heading: 'Server', sortKey: 'name'} as const, ...columns].map(
          ({name, heading, sortKey}) => (
            <div
              key={name}
              role="columnheader"
              class={`cell-${name}`}
              aria-sort={sortKey === order.by ? direction : undefined}
            >
              {sortKey ? (
                <button
                  onClick={() => onSort({by: sortKey, reverse: sortKey === order.by && !order.reverse})}
                >
                  {heading}
                  <Icon name="arrow" />
                </button>
              ) : (
                heading
              )}
            </div>
          ),
        )}
      </div>
    </div>
  );
}
