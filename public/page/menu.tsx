import type {JSX} from 'preact';
import {useMemo, useRef} from 'preact/hooks';
import {fold} from '../../sdk/list/fold.ts';
import {displayText} from '../parts/server-text.tsx';

interface Props {
  label: string;
  choices: readonly string[];
  chosen: string;
  describe?: (choice: string) => string;
  /** A closed menu changes with each letter or arrow key, so a choice that `isTyped` may be only in passing. */
  onChoose: (choice: string, isTyped: boolean) => void;
  onBlur?: () => void;
}

export function Menu({label, choices, chosen, describe, onChoose, onBlur}: Props): JSX.Element | null {
  // A link may spell a value differently, or ask for one that no server has at the moment.
  const value = useMemo(
    () => chosen && (choices.find((choice) => fold(choice) === fold(chosen)) ?? chosen),
    [choices, chosen],
  );
  const options = useMemo(() => {
    const values = value === '' || choices.includes(value) ? choices : [value, ...choices];
    const named = values.map((choice) => ({choice, text: displayText(describe?.(choice) ?? choice)}));
    if (describe) named.sort((a, b) => a.text.localeCompare(b.text));
    return named.map(({choice, text}) => (
      <option key={choice} value={choice}>
        {text}
      </option>
    ));
  }, [choices, value]);

  // A change that a key causes comes in the same task as the key's own event.
  const isTyping = useRef(false);
  function noteKey({key}: KeyboardEvent): void {
    isTyping.current = key !== 'Enter';
    setTimeout(() => (isTyping.current = false));
  }

  if (options.length === 0) return null;
  return (
    <select
      class={chosen && 'chosen'}
      aria-label={label}
      value={value}
      onKeyDown={noteKey}
      onKeyPress={noteKey}
      onChange={({currentTarget}) => onChoose(currentTarget.value, isTyping.current)}
      onBlur={onBlur}
    >
      <option value="">{chosen ? `Any ${label.toLowerCase()}` : label}</option>
      {options}
    </select>
  );
}
