import type {JSX} from 'preact';

export const PERIODS = {
  Day: {label: '24 hours', seconds: 86_400},
  Week: {label: '7 days', seconds: 7 * 86_400},
  Month: {label: '30 days', seconds: 30 * 86_400},
};

export type PeriodName = keyof typeof PERIODS;

interface Props<Name> {
  names: Name[];
  chosen: Name;
  onChoose: (name: Name) => void;
}

export function PeriodButtons<Name extends PeriodName>({names, chosen, onChoose}: Props<Name>): JSX.Element {
  return (
    <div class="periods" role="group" aria-label="Period">
      {names.map((name) => (
        <button aria-pressed={name === chosen} onClick={() => onChoose(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}
