import {useEffect} from 'preact/hooks';
import {displayText} from '../parts/server-text.tsx';

/** Names the tab after the server whose details are open, if any, and the site. */
export function useTitle(serverName: string | undefined, siteTitle: string | undefined): void {
  const title = [serverName && displayText(serverName), siteTitle].filter(Boolean).join(' · ');
  useEffect(() => {
    if (title) document.title = title;
  }, [title]);
}
