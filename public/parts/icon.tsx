import type {JSX} from 'preact';

const PATHS = {
  arrow: 'M12 5v14M6 13l6 6 6-6',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6L6 18',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  filter: 'M4 7h16M7 12h10M10 17h4',
  link: 'M9 15l6-6M11 6.5l1.5-1.5a4.6 4.6 0 016.5 6.5L17.5 13M13 17.5L11.5 19A4.6 4.6 0 015 12.5L6.5 11',
  lock: 'M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 017 0V11',
  official: 'M12 3l7.5 3v6c0 4.5-3.5 7.5-7.5 9-4-1.5-7.5-4.5-7.5-9V6zM9 12l2.2 2.2L15 10',
  play: 'M8 5v14l11-7z',
  search: 'M4 11a7 7 0 1014 0 7 7 0 00-14 0M16 16l4.5 4.5',
  star: 'M12 3.5l2.7 5.5 6 .9-4.4 4.2 1.1 6-5.4-2.9-5.4 2.9 1.1-6L3.3 9.9l6-.9z',
  theme: 'M20 14A8.2 8.2 0 0110 4a8.2 8.2 0 1010 10z',
  warning: 'M12 4l9 16H3zM12 10.5v4M12 17.2v.1',
};

/** Without a `label`, a screen reader passes over the icon. */
export function Icon({name, label}: {name: keyof typeof PATHS; label?: string}): JSX.Element {
  return (
    <svg
      class={`icon icon-${name}`}
      viewBox="0 0 24 24"
      role={label ? 'img' : undefined}
      aria-hidden={!label}
    >
      {label && <title>{label}</title>}
      <path d={PATHS[name]} />
    </svg>
  );
}
