import type {JSX} from 'preact';
import {useMemo, useState} from 'preact/hooks';
import {fold} from '../../sdk/list/fold.ts';
import {LABEL_FIELDS, LABELS} from '../../sdk/list/labels.ts';
import {countryName} from '../parts/format.ts';
import {Icon} from '../parts/icon.tsx';
import {ClippedText} from '../parts/server-text.tsx';
import type {Catalog} from '../state/catalog.ts';
import {countFilters, CUSTOM_PREFIX, type Filter, SWITCHES} from '../state/view.ts';
import {Menu} from './menu.tsx';
import {SearchBox} from './search-box.tsx';

interface Props {
  filter: Filter;
  catalog: Catalog;
  onChange: (filter: Filter, typedIn?: string) => void;
}

export function Toolbar({filter, catalog, onChange}: Props): JSX.Element {
  const [isUnfolded, setUnfolded] = useState(false);
  const change = (changes: Filter, typedIn?: string): void => onChange({...filter, ...changes}, typedIn);
  const {search = '', tags = [], version: versions = [], custom = {}} = filter;
  const foldedCount = countFilters({...filter, search: ''});
  return (
    <div class={isUnfolded ? 'toolbar unfolded' : 'toolbar'} role="search">
      <SearchBox text={search} onInput={(text) => change({search: text}, 'search')} />
      <button class="button unfold" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
        <Icon name="filter" />
        Filters {foldedCount > 0 && <b>{foldedCount}</b>}
      </button>
      <div class="choices">
        {LABELS.map((name) => (
          <Menu
            label={LABEL_FIELDS[name]}
            choices={catalog.choices(name, name === 'game' ? '' : filter.game)}
            chosen={name === 'version' ? versions.join(' or ') : (filter[name] ?? '')}
            describe={name === 'country' ? countryName : undefined}
            onChoose={(value, isTyped) =>
              change(
                {[name]: name === 'version' ? [value].filter(Boolean) : value},
                isTyped ? name : undefined,
              )
            }
          />
        ))}
        <TagMenu filter={filter} catalog={catalog} onChange={change} />
      </div>
      <div class="switches" role="group" aria-label="Filters">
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
          <Chip
            key={tag}
            kind="tag"
            text={tag}
            onRemove={() => change({tags: tags.filter((other) => other !== tag)})}
          />
        ))}
        {Object.entries(custom).map(
          ([path, values]) =>
            values.length > 0 && (
              <Chip
                key={CUSTOM_PREFIX + path}
                kind="filter"
                text={`${path}: ${values.join(' or ')}`}
                onRemove={() => change({custom: {...custom, [path]: []}})}
              />
            ),
        )}
        {countFilters(filter) > 0 && (
          <button class="link-button" onClick={() => onChange({})}>
            Reset
          </button>
        )}
      </div>
    </div>
  );
}

function Chip({kind, text, onRemove}: {kind: string; text: string; onRemove: () => void}): JSX.Element {
  return (
    <button class="chip chosen" aria-label={`Remove the ${kind} ${text}`} onClick={onRemove}>
      <ClippedText text={text} />
      <Icon name="close" />
    </button>
  );
}

/** Each choice adds a tag, except that a typed one replaces the one that the key before it added. */
function TagMenu({filter: {game, tags = []}, catalog, onChange}: Props): JSX.Element {
  const [typed, setTyped] = useState('');
  const settled = tags.filter((tag) => tag !== typed);
  const all = catalog.choices('tags', game);
  const choices = useMemo(() => {
    const taken = settled.map(fold);
    return all.filter((tag) => !taken.includes(fold(tag)));
  }, [all, settled.join('\n')]);

  function choose(tag: string, isTyped: boolean): void {
    setTyped(isTyped ? tag : '');
    onChange({tags: [...(isTyped ? settled : tags), tag].filter(Boolean)}, isTyped ? 'tag' : undefined);
  }
  const chosen = tags.includes(typed) ? typed : '';
  return <Menu label="Tag" choices={choices} chosen={chosen} onChoose={choose} onBlur={() => setTyped('')} />;
}
