import type {JSX} from 'preact';
import type {ListState} from '../state/live-list.ts';
import {Icon} from './icon.tsx';
import {formatDuration} from './format.ts';

/** Says why the list may be out of date. The age stands outside the alert, so that it is not read out as it grows. */
export function ListNotice({list, condition}: ListState): JSX.Element | null {
  if (condition === 'loading' || condition === 'live') return null;
  return (
    <p class="notice">
      <Icon name="warning" />
      <span>
        <b role="alert">
          {condition === 'stale'
            ? 'The master server has stopped updating.'
            : 'No master server is answering.'}
        </b>{' '}
        {list && `This list is ${formatDuration(list.ageSeconds)} old. `}Still trying.
      </span>
    </p>
  );
}
