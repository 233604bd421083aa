import type {JSX} from 'preact';
import type {ListEntry, SortKey} from '../../sdk/list/index.ts';
import {type Label, LABEL_FIELDS} from '../../sdk/list/labels.ts';
import {ClippedText} from '../parts/server-text.tsx';
import {Place, PlayersBar, Status} from '../parts/server-cells.tsx';
import type {Catalog} from '../state/catalog.ts';

export interface Column {
  name: string;
  heading: string;
  sortKey?: SortKey;
  cell: (server: ListEntry) => JSX.Element;
}

/** The columns after the name. One that no server fills is left out. */
export function columnsFor(catalog: Catalog): Column[] {
  const isFilled = (filter: Label): boolean => catalog.choices(filter).length > 0;
  const place = (['region', 'country'] as const).find(isFilled);
  const columns: (Column | false | undefined)[] = [
    isFilled('game') && textColumn('game'),
    isFilled('map') && textColumn('map'),
    isFilled('mode') && textColumn('mode'),
    {
      name: 'players',
      heading: 'Players',
      sortKey: 'players',
      cell: (server) => <PlayersBar server={server} />,
    },
    place && {
      name: 'region',
      heading: LABEL_FIELDS[place],
      sortKey: place,
      cell: (server) => <Place server={server} />,
    },
    {name: 'status', heading: 'Status', cell: (server) => <Status server={server} />},
  ];
  return columns.filter((column) => !!column);
}

function textColumn(name: Label): Column {
  const field = LABEL_FIELDS[name];
  return {name, heading: field, sortKey: name, cell: (server) => <ClippedText text={server[field]} />};
}
