import {useEffect, useMemo, useState} from 'preact/hooks';
import type {ListStorage} from '../../sdk/list/index.ts';

/** A browser that blocks site data throws on any use of `localStorage`. */
export const browserStorage = {
  getItem(key) {
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  },
  setItem(key, value) {
    try {
      localStorage.setItem(key, value);
    } catch {
      // The value then lasts only as long as the page.
    }
  },
} satisfies ListStorage;

export interface Favourites {
  ids: ReadonlySet<string>;
  toggle: (id: string) => void;
}

export function useFavourites(): Favourites {
  const [text, save] = usePreference('muster favourites');
  return useMemo(() => {
    const ids = new Set(text.match(/\S+/g));
    const toggled = (id: string): string[] =>
      ids.has(id) ? [...ids].filter((other) => other !== id) : [...ids, id];
    return {ids, toggle: (id) => save(toggled(id).join(' '))};
  }, [text]);
}

/** A text that the browser keeps, and shares between its tabs. */
export function usePreference(key: string): [string, (value: string) => void] {
  const load = (): string => browserStorage.getItem(key) ?? '';
  const [value, setValue] = useState(load);
  useEffect(() => {
    const reload = (): void => setValue(load());
    addEventListener('storage', reload);
    return () => removeEventListener('storage', reload);
  }, [key]);

  function save(next: string): void {
    setValue(next);
    browserStorage.setItem(key, next);
  }
  return [value, save];
}
