import type {JSX} from 'preact';
import {CodeDialog} from '../details/code-dialog.tsx';
import {DetailsDialog} from '../details/details-dialog.tsx';
import {Overview} from '../overview/overview.tsx';
import {ListNotice} from '../parts/list-notice.tsx';
import {isConnecting, isOutdated, type LiveList, useLiveList} from '../state/live-list.ts';
import {useFavourites} from '../state/preferences.ts';
import {useSite} from '../state/site.ts';
import {useUrlView} from '../state/url-view.ts';
import {countFilters} from '../state/view.ts';
import {FirstServer} from './first-server.tsx';
import {GameLinks} from './game-links.tsx';
import {JoinBox} from './join-box.tsx';
import {Listing} from './listing.tsx';
import {Masthead} from './masthead.tsx';
import {useTitle} from './title.ts';

/** `home` is the base URL of the master that served the page. */
export function Page({home, live}: {home: string; live: LiveList}): JSX.Element {
  const [view, changeView] = useUrlView();
  const [state, catalog] = useLiveList(live, view.order);
  const {list, condition} = state;
  const favourites = useFavourites();
  const site = useSite(home);
  const master = list?.master ?? home;
  const opened = view.server ? list?.servers.find(({ID}) => ID === view.server) : undefined;
  useTitle(opened?.Name, site?.Title);

  function content(): JSX.Element | undefined {
    if (catalog.sorted.length === 0 && isConnecting(state)) return <p class="blank">Loading the list…</p>;
    if (!list) return undefined;
    // Someone who came with a filter is looking for a game, and not for how to host one.
    if (catalog.sorted.length > 0 || countFilters(view.filter) > 0)
      return (
        <Listing
          {...{list, catalog, view, site, favourites}}
          onChange={changeView}
          onPointerMove={live.hold}
        />
      );
    return site && <FirstServer master={home} timeoutSeconds={site.TimeoutSeconds} />;
  }

  return (
    <>
      <Masthead
        title={site?.Title}
        condition={condition}
        fallbackMaster={master === home ? undefined : master}
      >
        <JoinBox onJoin={(code) => changeView({code})} />
      </Masthead>
      <main class={isOutdated(state) ? 'outdated' : undefined}>
        {site && <GameLinks site={site} />}
        <Overview master={master} totals={list && catalog.totals} isOutdated={isOutdated(state)} />
        {content()}
        <ListNotice {...state} />
      </main>
      {view.server && (
        <DetailsDialog
          key={view.server}
          id={view.server}
          listed={opened}
          client={live.client}
          {...{master, state, site, favourites}}
          onClose={() => changeView({server: undefined})}
        />
      )}
      {view.code && (
        <CodeDialog
          key={view.code}
          code={view.code}
          client={live.client}
          site={site}
          onClose={() => changeView({code: undefined})}
        />
      )}
    </>
  );
}
