import type {JSX} from 'preact';
import {useEffect} from 'preact/hooks';
import {harmless} from '../../protocol/text.ts';
import {DetailsDialog} from '../details/details-dialog.tsx';
import {Overview} from '../overview/overview.tsx';
import {ListNotice} from '../parts/list-notice.tsx';
import {type LiveList, useLiveList} from '../state/live-list.ts';
import {useFavourites} from '../state/preferences.ts';
import {useSite} from '../state/published-files.ts';
import {useUrlView} from '../state/url-view.ts';
import {FirstServer} from './first-server.tsx';
import {Listing} from './listing.tsx';
import {Masthead} from './masthead.tsx';

/** `home` is the base URL of the master that served the page. */
export function Page({home, live}: {home: string; live: LiveList}): JSX.Element {
  const [view, changeView] = useUrlView();
  const {list, condition, catalog} = useLiveList(live, view.order);
  const favourites = useFavourites();
  const site = useSite(home);
  const master = list?.master ?? home;
  const opened = view.server ? list?.servers.find(({ID}) => ID === view.server) : undefined;

  const title = [opened && harmless(opened.Name), site?.Title].filter(Boolean).join(' · ');
  useEffect(() => {
    if (title) document.title = title;
  }, [title]);

  return (
    <>
      <Masthead
        title={site?.Title}
        condition={condition}
        fallbackMaster={master === home ? undefined : master}
      />
      <main>
        <ListNotice list={list} condition={condition} />
        <Overview master={master} totals={list && catalog.totals} />
        {catalog.sorted.length > 0 ? (
          <Listing
            catalog={catalog}
            view={view}
            favourites={favourites}
            onChange={changeView}
            onPointerMove={live.hold}
          />
        ) : condition === 'loading' ? (
          <p class="blank">Loading the list…</p>
        ) : (
          list && <FirstServer master={home} />
        )}
      </main>
      {view.server && (opened || condition !== 'loading') && (
        <DetailsDialog
          key={view.server}
          server={opened}
          client={live.client}
          joinUrl={site?.JoinUrl ?? ''}
          favourites={favourites}
          onClose={() => changeView({server: undefined})}
        />
      )}
    </>
  );
}
