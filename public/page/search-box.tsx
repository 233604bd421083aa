import type {JSX} from 'preact';
import {useEffect, useRef} from 'preact/hooks';
import {Icon} from '../parts/icon.tsx';

export function SearchBox({text, onInput}: {text: string; onInput: (text: string) => void}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== '/' || event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey)
        return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);

  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder="Search servers"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={({currentTarget}) => onInput(currentTarget.value)}
      />
      {text === '' && <kbd aria-hidden>/</kbd>}
    </label>
  );
}
