import type {ComponentChildren, JSX} from 'preact';
import type {ListClient, ListEntry} from '../../sdk/list/index.ts';
import {countryName} from '../parts/format.ts';
import {Icon} from '../parts/icon.tsx';
import {isOnOwnWord, OWN_WORD, Status} from '../parts/server-cells.tsx';
import {ServerText} from '../parts/server-text.tsx';
import type {PageSite} from '../state/site.ts';
import {DataTree} from './data-tree.tsx';
import {Description} from './description.tsx';
import {Addresses, Joining} from './joining.tsx';
import {LiveMatch} from './live-match.tsx';
import {Section} from './side-sheet.tsx';
import {type Published, usePublishedDetails} from './published-details.ts';

interface Props {
  server: ListEntry;
  /** Of a server that is not listed, nothing is shown that would suggest a game in progress. */
  isListed: boolean;
  client: ListClient;
  site: PageSite | undefined;
  /** Stands below all that a player needs to join, which therefore stays in place as this loads. */
  children?: ComponentChildren;
}

export function ServerDetails({server, isListed, client, site, children}: Props): JSX.Element {
  const {IP, QueryWebSocketPort} = server;
  const {entry, details, retry} = usePublishedDetails(server, client);
  const {Description: description, Tags, Custom} = entry;
  const hasOwnDetails = typeof details !== 'object' || Object.keys(details).length > 0;
  return (
    <>
      {isListed && <Joining server={server} site={site} />}
      {isListed && isOnOwnWord(server) && <p class="hint">{OWN_WORD}</p>}
      <Facts server={server} />
      {description && (
        <Section heading="About">
          <Description source={description} />
        </Section>
      )}
      {Tags && (
        <ul class="tag-list" aria-label="Tags">
          {Tags.map((tag) => (
            <li class="tag">
              <ServerText text={tag} />
            </li>
          ))}
        </ul>
      )}
      {isListed && <Addresses server={server} />}
      {isListed && IP && QueryWebSocketPort && (
        <Section heading="Live">
          <LiveMatch ip={IP} port={QueryWebSocketPort} />
        </Section>
      )}
      {children}
      {Custom && (
        <Section heading="Settings">
          <DataTree value={Custom} />
        </Section>
      )}
      {isListed && server.DetailsRevision && hasOwnDetails && (
        <Section heading="Details">
          <PublishedDetails details={details} retry={retry} />
        </Section>
      )}
    </>
  );
}

export function StatusLine({server, isOutdated}: {server: ListEntry; isOutdated: boolean}): JSX.Element {
  return (
    <p class={isOutdated ? 'status-line outdated' : 'status-line'}>
      <span class="line">
        {isOutdated && 'Last known: '}
        <Status server={server} />
      </span>
      {server.IsOfficial && (
        <span class="line">
          <Icon name="official" />
          Official
        </span>
      )}
      {server.HasPassword && (
        <span class="line">
          <Icon name="lock" />
          Needs a password
        </span>
      )}
    </p>
  );
}

function Facts({server}: {server: ListEntry}): JSX.Element {
  const {Room, Game, Version, Map, Mode, Region, Country, PlayersLastRound} = server;
  const facts = {
    Room,
    Game,
    Version,
    Map,
    Mode,
    Region,
    Country: Country && countryName(Country),
    'Players last round': PlayersLastRound?.toString(),
  };
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, text]) =>
          text && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <ServerText text={text} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

function PublishedDetails({details, retry}: Pick<Published, 'details' | 'retry'>): JSX.Element {
  if (details === undefined) return <p class="hint">Loading…</p>;
  if (details !== 'failed') return <DataTree value={details} />;
  return (
    <p class="hint">
      No master gave the details.{' '}
      <button class="link-button" onClick={retry}>
        Try again
      </button>
    </p>
  );
}
