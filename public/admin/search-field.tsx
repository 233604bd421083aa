import type {JSX} from 'preact';
import {Icon} from '../parts/icon.tsx';

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchField({label, value, onChange}: Props): JSX.Element {
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={value}
        onInput={({currentTarget}) => onChange(currentTarget.value)}
      />
    </label>
  );
}
