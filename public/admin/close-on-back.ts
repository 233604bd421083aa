import {useLayoutEffect} from 'preact/hooks';

const SHEET_IS_OPEN = 'sheet is open';

/** Gives an open sheet an entry in the browser's history, so that Back closes it and stays on the page. */
export function useCloseOnBack(isOpen: boolean, close: () => void): void {
  useLayoutEffect(() => {
    if (!isOpen) return;
    history.pushState(SHEET_IS_OPEN, '');
    addEventListener('popstate', close);
    return () => {
      removeEventListener('popstate', close);
      if (history.state === SHEET_IS_OPEN) history.back();
    };
  }, [isOpen]);
}
