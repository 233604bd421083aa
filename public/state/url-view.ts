import {useLayoutEffect, useState} from 'preact/hooks';
import {readView, type View, writeView} from './view.ts';

const OPENED_HERE = 'details';

/** The view in the address bar. Opening a server adds a step to the history, so that Back closes it. */
export function useUrlView(): [View, (change: Partial<View>) => void] {
  const current = (): View => readView(new URLSearchParams(location.search));
  const [view, setView] = useState(current);
  useLayoutEffect(() => {
    // The table keeps its own place, which moves as the list changes.
    history.scrollRestoration = 'manual';
    const follow = (): void => setView(current());
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);

  function change(changes: Partial<View>): void {
    const next = {...view, ...changes};
    const url = location.pathname + writeView(next);
    setView(next);
    if (next.server && !view.server) history.pushState(OPENED_HERE, '', url);
    else if (view.server && !next.server && history.state === OPENED_HERE) history.back();
    else history.replaceState(history.state, '', url);
  }
  return [view, change];
}
