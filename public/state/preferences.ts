import {useEffect, useMemo, useState} from 'preact/hooks';
import type {ListEntry, ListStorage} from '../../sdk/list/index.ts';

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

export type Favourite = Pick<ListEntry, 'ID' | 'Name'>;

export interface Favourites {
  ids: ReadonlySet<string>;
  toggle: (server: Favourite) => void;
  /** The name that a server had when it was starred, for when it is no longer listed. */
  nameOf: (id: string) => string | undefined;
}

export function useFavourites(): Favourites {
  const [text, save] = usePreference('muster favourites');
  return useMemo(() => {
    const ids = new Set(text.match(/\S+/g));
    function toggle({ID, Name}: Favourite): void {
      browserStorage.setItem(`muster name ${ID}`, Name);
      save((ids.has(ID) ? [...ids].filter((other) => other !== ID) : [...ids, ID]).join(' '));
    }
    return {ids, toggle, nameOf: (id) => browserStorage.getItem(`muster name ${id}`) ?? undefined};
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
