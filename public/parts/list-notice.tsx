import type {JSX} from 'preact';
import type {ListState} from '../state/live-list.ts';
import {formatDuration} from './format.ts';
import {Icon} from './icon.tsx';

const PROBLEMS = {
  waiting: 'Waiting for the master server.',
  stale: 'The master server has stopped updating.',
  unreachable: 'No master server is answering.',
};

/** Says why the list may be out of date. The age stands outside the alert, so that it is not read out as it grows. */
export function ListNotice({list, condition, ageSeconds}: ListState): JSX.Element | null {
  if (condition === 'loading' || condition === 'live' || (condition === 'waiting' && !list)) return null;
  return (
    <p class="notice of-list">
      <Icon name="warning" />
      <span>
        <b role="alert">{PROBLEMS[condition]}</b> {list && `This list is ${formatDuration(ageSeconds)} old. `}
        Still trying.
      </span>
    </p>
  );
}
