import type {JSX} from 'preact';
import {useEffect, useMemo, useRef, useState} from 'preact/hooks';
import {harmless} from '../../protocol/text.ts';
import {LABEL_FIELDS, LABELS} from '../../sdk/list/labels.ts';
import {ClippedText} from '../parts/server-text.tsx';
import {Icon} from '../parts/icon.tsx';
import {countryName} from '../parts/format.ts';
import type {Catalog} from '../state/catalog.ts';
import {countFilters, type Filter, SWITCHES} from '../state/view.ts';

interface Props {
  filter: Filter;
  catalog: Catalog;
  onChange: (filter: Filter) => void;
}

export function Toolbar({filter, catalog, onChange}: Props): JSX.Element {
  const [isUnfolded, setUnfolded] = useState(false);
  const change = (changes: Filter): void => onChange({...filter, ...changes});
  const {search = '', tags = []} = filter;
  const foldedCount = countFilters({...filter, search: ''});
  return (
    <div class={isUnfolded ? 'toolbar unfolded' : 'toolbar'} role="search">
      <SearchBox text={search} onInput={(text) => change({search: text})} />
      <button class="button unfold" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
        <Icon name="filter" />
        Filters {foldedCount > 0 && <b>{foldedCount}</b>}
      </button>
      <div class="choices">
        {LABELS.map((name) => (
          <Choice
            label={LABEL_FIELDS[name]}
            choices={catalog.choices(name)}
            chosen={filter[name] ?? ''}
            describe={name === 'country' ? countryName : undefined}
            onChoose={(value) => change({[name]: value})}
          />
        ))}
        <Choice
          label="Tag"
          choices={catalog.choices('tags')}
          chosen=""
          onChoose={(tag) => change({tags: [...new Set([...tags, tag])].filter(Boolean)})}
        />
      </div>
      <div class="switches">
        {SWITCHES.map(({key, label}) => (
          <button
            class="chip"
            aria-pressed={filter[key] === true}
            onClick={() => change({[key]: !filter[key]})}
          >
            {label}
          </button>
        ))}
        {tags.map((tag) => (
          <button
            key={tag}
            class="chip chosen"
            aria-label={`Remove the tag ${tag}`}
            onClick={() => change({tags: tags.filter((other) => other !== tag)})}
          >
            <ClippedText text={tag} />
            <Icon name="close" />
          </button>
        ))}
        {countFilters(filter) > 0 && (
          <button class="link-button" onClick={() => onChange({})}>
            Reset
          </button>
        )}
      </div>
    </div>
  );
}

function SearchBox({text, onInput}: {text: string; onInput: (text: string) => void}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== '/' || event.target === input.current || event.ctrlKey || event.metaKey) return;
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

interface ChoiceProps {
  label: string;
  choices: readonly string[];
  chosen: string;
  describe?: (choice: string) => string;
  onChoose: (choice: string) => void;
}

function Choice({label, choices, chosen, describe, onChoose}: ChoiceProps): JSX.Element | null {
  const options = useMemo(() => {
    // A link may ask for a value that no server has at the moment.
    const values = chosen === '' || choices.includes(chosen) ? choices : [chosen, ...choices];
    const named = values.map((value) => ({value, text: harmless(describe?.(value) ?? value)}));
    if (describe) named.sort((a, b) => a.text.localeCompare(b.text));
    return named.map(({value, text}) => (
      <option key={value} value={value}>
        {text}
      </option>
    ));
  }, [choices, chosen]);

  if (options.length === 0) return null;
  return (
    <select
      class={chosen && 'chosen'}
      aria-label={label}
      value={chosen}
      onChange={({currentTarget}) => onChoose(currentTarget.value)}
    >
      <option value="">{chosen ? `Any ${label.toLowerCase()}` : label}</option>
      {options}
    </select>
  );
}
