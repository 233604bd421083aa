import type {ComponentChildren, JSX} from 'preact';
import {useLayoutEffect} from 'preact/hooks';
import {Icon} from '../parts/icon.tsx';
import type {ListState} from '../state/live-list.ts';
import {usePreference} from '../state/preferences.ts';

const CONDITIONS = {
  loading: {label: 'Connecting', look: 'pending'},
  waiting: {label: 'Connecting', look: 'pending'},
  live: {label: 'Live', look: 'online'},
  stale: {label: 'Out of date', look: 'pending'},
  unreachable: {label: 'No connection', look: 'offline'},
};

interface Props {
  title: string | undefined;
  condition: ListState['condition'];
  /** The master that the list comes from, where that is not the page's own. */
  fallbackMaster: string | undefined;
  children: ComponentChildren;
}

export function Masthead({title, condition, fallbackMaster, children}: Props): JSX.Element {
  const {label, look} = CONDITIONS[condition];
  return (
    <header class="masthead">
      <img src="favicon.svg" alt="" width="32" height="32" />
      {title && <h1 dir="auto">{title}</h1>}
      <p class={`status ${look}`}>
        <span class="clip">
          {label}
          {fallbackMaster && condition === 'live' && ` from ${fallbackMaster.replace(/^https?:\/\//, '')}`}
        </span>
      </p>
      <ThemeButton />
      {children}
    </header>
  );
}

export function ThemeButton(): JSX.Element {
  const [theme, saveTheme] = usePreference('muster theme');
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
  }, [theme]);

  // Going back to the system's theme forgets the choice, so that the page follows the system again.
  function toggle(): void {
    const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
    saveTheme(theme === opposite ? '' : opposite);
  }
  return (
    <button
      class="icon-button"
      aria-label="Switch between light and dark"
      title="Light or dark"
      onClick={toggle}
    >
      <Icon name="theme" />
    </button>
  );
}
