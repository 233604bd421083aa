import {useLayoutEffect, useState} from 'preact/hooks';
import {readView, type View, writeView} from './view.ts';

/** Browsers limit how often a page may write to its history, so scrolling is recorded when it pauses. */
const SCROLL_PAUSE_MS = 150;

/** What the page keeps with each entry of the browser's history. */
interface HistoryState {
  /** The control that was being typed in when the entry was made. */
  typedIn?: string;
  /** The entry opened the details of a server, so closing them goes back. */
  openedDetails?: boolean;
  /** Where the top of the list was in the window. Unlike `scrollY`, it holds whatever loads above the list. */
  listingTop?: number;
}

/** `typedIn` names a control that changes with each key. All its changes in a row are one step for Back. */
export type ChangeView = (changes: Partial<View>, typedIn?: string) => void;

/** Keeps the view in the address bar. Each change is an entry in the history, so that Back undoes it. */
export function useUrlView(): [View, ChangeView] {
  const current = (): View => readView(new URLSearchParams(location.search));
  const [view, setView] = useState(current);
  useLayoutEffect(() => {
    // The browser would scroll before the rows have arrived, so the table restores the position itself.
    history.scrollRestoration = 'manual';
    const unmounted = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    function saveScrollSoon(): void {
      clearTimeout(timer);
      timer = setTimeout(saveScroll, SCROLL_PAUSE_MS);
    }
    addEventListener('popstate', () => setView(current()), unmounted);
    addEventListener('scroll', saveScrollSoon, unmounted);
    return () => unmounted.abort();
  }, []);

  function change(changes: Partial<View>, typedIn?: string): void {
    const next = {...view, ...changes};
    if (writeView(next) === writeView(view)) return;
    const url = location.pathname + writeView(next);
    setView(next);
    saveScroll();
    if (hasDetails(view)) {
      if (historyState().openedDetails) history.back();
      else history.replaceState({listingTop: listingTop()}, '', url);
    } else if (hasDetails(next)) history.pushState({openedDetails: true, listingTop: listingTop()}, '', url);
    else if (typedIn && typedIn === historyState().typedIn) history.replaceState({typedIn}, '', url);
    else history.pushState({typedIn}, '', url);
  }
  return [view, change];
}

/** Where to scroll so that the list stands as it did when this view was last shown, if it ever was. */
export function savedScrollY(): number | undefined {
  const [then, now] = [historyState().listingTop, listingTop()];
  return then === undefined || now === undefined ? undefined : scrollY + now - then;
}

function listingTop(): number | undefined {
  return document.querySelector('.listing')?.getBoundingClientRect().top;
}

function saveScroll(): void {
  history.replaceState({...historyState(), listingTop: listingTop()}, '');
}

function historyState(): HistoryState {
  return (history.state ?? {}) as HistoryState;
}

function hasDetails({server, code}: View): boolean {
  return server !== undefined || code !== undefined;
}
